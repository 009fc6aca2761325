"""Why a scene cannot be used."""

from __future__ import annotations

import tomllib
from typing import Any

import resources
from robot.phrase import Phrase, PhraseError


class SceneError(PhraseError, ValueError):
    """`reason` is one line: where, what is wrong, and the fix. As text, the error is in English."""

    def __str__(self) -> str:
        file = resources.ROOT / "translations" / "en" / "scenes.toml"
        return _filled(self.reason, tomllib.loads(file.read_text(encoding="utf-8")))


def _filled(value: object, templates: dict[str, Any]) -> str:
    if not isinstance(value, Phrase):
        return str(value)
    template: Any = templates
    for part in value.key.split("."):
        template = template[part]
    return str(template).format_map({name: _filled(each, templates) for name, each in value.values.items()})
