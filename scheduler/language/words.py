"""A stretch of what the user typed, kept both as typed and as the patterns see it."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import resources

_LOOSE_ENDS = " ,;:、"
_QUOTATION = re.compile(r""""[^"]*"|(?<![a-z\d])'[^']*'(?![a-z\d])|`[^`]*`|《[^《》]*》""")


@dataclass(frozen=True)
class Words:
    """The two texts are equally long, so a match in `plain` cuts the user's own spelling out of `own`."""

    own: str
    plain: str  # lower case, half width, simplified

    @classmethod
    def of(cls, text: str) -> Words:
        own = " ".join(text.split())
        return cls(own, "".join(map(_plain, own)))

    def __len__(self) -> int:
        return len(self.own)

    def __getitem__(self, span: slice) -> Words:
        return Words(self.own[span], self.plain[span])

    def __add__(self, other: Words) -> Words:
        return Words(self.own + other.own, self.plain + other.plain)

    def groups(self, found: re.Match[str]) -> dict[str, Words]:
        """The named groups that took part in a match on these words."""
        return {
            name: self[found.start(name) : found.end(name)]
            for name, text in found.groupdict().items()
            if text is not None
        }

    def trimmed(self) -> Words:
        start = len(self) - len(self.plain.lstrip(_LOOSE_ENDS))
        return self[start : len(self.plain.rstrip(_LOOSE_ENDS))]

    def without(self, start: int, end: int) -> Words:
        before, after = self[:start], self[end:]
        if before.plain.endswith(" ") and after.plain.startswith((" ", ",")):
            before = before[:-1]
        return before + after

    def unquoted(self) -> Words:
        return self[1:-1] if _QUOTATION.fullmatch(self.plain) and self.plain[0] != "《" else self

    def quotations(self) -> list[range]:
        """The positions inside quotation marks."""
        return [range(found.start() + 1, found.end()) for found in _QUOTATION.finditer(self.plain)]


NOTHING = Words("", "")


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    folded = unicodedata.normalize("NFKC", character).lower()
    if len(folded) != 1:
        folded = character
    if folded.isdecimal():
        return str(int(folded))
    return _variants().get(folded, folded)


@cache
def _variants() -> dict[str, str]:
    file = resources.ROOT / "schedules" / "characters.toml"
    return {pair[0]: pair[1] for pair in tomllib.loads(file.read_text(encoding="utf-8"))["pairs"].split()}
