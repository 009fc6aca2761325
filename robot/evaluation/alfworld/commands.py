"""A game's commands, in the older grammar ("put X in/on Y") and the newer ("move X to Y")."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

NAME = r"[\w-]+ \d+"  # a kind and a number: "soapbar 2"

_COMMAND = re.compile(rf"(?P<verb>[a-z]+)(?: to)? (?P<target>{NAME})(?: [a-z/]+ (?P<other>{NAME}))?")


def kind_of(name: str) -> str:
    return name.rpartition(" ")[0]


@dataclass(frozen=True)
class Command:
    text: str
    verb: str
    target: str = ""
    other: str = ""  # what it is taken from, put into or treated with

    @classmethod
    def read(cls, text: str) -> Command:
        if not (match := _COMMAND.fullmatch(text)):
            return cls(text, text)
        verb = "put" if match["verb"] == "move" else match["verb"]
        return cls(text, verb, match["target"], match["other"] or "")


class Options:
    """The admissible commands. They tell more than the text does, which describes only one place."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._commands = [Command.read(text) for text in texts]

    def to(self, verb: str) -> list[Command]:
        return [command for command in self._commands if command.verb == verb]

    def targets(self, verb: str) -> list[str]:
        return [command.target for command in self.to(verb)]
