"""The optional parts that there are.

To add one, list it here, give pyproject.toml an extra with the same name and requirements, and word
`extras.part.<name>` in the translations.
"""

from __future__ import annotations

from dataclasses import dataclass

from robot.phrase import Phrase, PhraseError


@dataclass(frozen=True)
class Extra:
    name: str
    requirements: tuple[str, ...]
    probe: str  # a top-level module that can be imported once it is installed
    megabytes: int  # on disk, roughly
    more_probes: tuple[str, ...] = ()  # for a part of which a Python may well have only some

    @property
    def modules(self) -> tuple[str, ...]:
        return self.probe, *self.more_probes

    @property
    def title(self) -> Phrase:
        return Phrase(f"extras.part.{self.name}.title")

    @property
    def purpose(self) -> Phrase:
        return Phrase(f"extras.part.{self.name}.purpose", megabytes=self.megabytes)


class ExtraError(PhraseError):
    """An optional part cannot be installed or run."""


VOICE = Extra("voice", ("faster-whisper>=1.2,<2", "huggingface-hub>=1"), "faster_whisper", 400)
ALFWORLD = Extra("alfworld", ("alfworld>=0.4.2,<0.5",), "alfworld", 320)
EXPORT = Extra("export", ("av>=15", "numpy>=2", "pyarrow>=21"), "pyarrow", 400, more_probes=("av",))

EXTRAS = {extra.name: extra for extra in (VOICE, EXPORT, ALFWORLD)}
