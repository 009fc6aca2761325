"""The words on their way into and out of speech."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import resources
from app.providers.speech.recognizer import Hints, Transcript
from robot.language.controls import Control, read_control
from robot.language.naming import name_of
from robot.language.tokens import has_han
from robot.phrase import Language
from robot.world.desk import Desk

if TYPE_CHECKING:
    from opencc import OpenCC

LONGEST_SPOKEN = 500  # characters; the chat has the rest

_LONGEST_HINT = 200  # characters
_LONGEST_TRANSCRIPT = 1000  # characters; nobody says more in one breath
_ECHOED_NAMES = 3
_COMMAS = {Language.ENGLISH: ", ", Language.CHINESE: "、"}
_CAPTION = re.compile(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）|【[^】]*】|\*[^*]*\*|♪[^♪]*♪?")
_LOOP = re.compile(r"(\D{2,40}?)\1{3}")
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？]")


def hints_for(desk: Desk, languages: Sequence[Language]) -> Hints:
    """Names only. A model may repeat its hint when it hears nothing, and that must not be a command."""
    hints = {}
    for language in languages:
        names = [name_of(thing, language, article=False) for thing in desk.things]
        hint = ""
        for name in dict.fromkeys((*names, *_lexicon()["always"][language])):
            if len(longer := _COMMAS[language].join(filter(None, (hint, name)))) <= _LONGEST_HINT:
                hint = longer
        hints[language] = hint
    return hints


def what_was_said(transcript: Transcript, hints: Hints) -> str:
    """Empty if the model made it up. It blocks the first time that there is Chinese."""
    if len(transcript.text) > _LONGEST_TRANSCRIPT:
        return ""
    text = " ".join(transcript.text.encode(errors="replace").decode().split())
    if has_han(text):
        text = _simplifier().convert(text)
    if read_control(text) is Control.STOP:  # however unsure the model is, and however often it is said
        return text
    bare = _bare(_CAPTION.sub("", text))
    stock = _lexicon()["invented"]
    is_stock = bare in map(_bare, stock["whole"]) or any(_bare(each) in bare for each in stock["part"])
    is_invented = transcript.is_doubtful or is_stock or _LOOP.search(bare) or _echoes(bare, hints)
    return text if bare and not is_invented else ""


def speakable(markdown: str) -> str:
    """The beginning of a reply, in whole sentences and without markup, code blocks or addresses."""
    from markdown_it import MarkdownIt

    lines = []
    for block in (
        MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown[: 8 * LONGEST_SPOKEN])
    ):
        parts = [" " if "break" in each.type else each.content for each in block.children or ()]
        if line := " ".join(re.sub(r"https?://\S+", "", "".join(parts)).split()):
            lines.append(line + "." if line[-1].isalnum() else line)  # a pause after a heading or an item
    text = " ".join(lines)
    if len(text) <= LONGEST_SPOKEN:
        return text
    ends = [found.end() for found in _SENTENCE_END.finditer(text, 0, LONGEST_SPOKEN)]
    return text[: ends[-1] if ends else LONGEST_SPOKEN]


def main_language(text: str) -> Language:
    """A reply may quote a name in the other one."""
    is_chinese = sum(map(has_han, text)) > len(re.findall(r"[A-Za-z]+", text))
    return Language.CHINESE if is_chinese else Language.ENGLISH


def _echoes(bare: str, hints: Hints) -> bool:
    for language, hint in hints.items():
        names = [_bare(name) for name in hint.split(_COMMAS[language])]
        runs = (
            "".join(names[start : start + _ECHOED_NAMES]) for start in range(len(names) - _ECHOED_NAMES + 1)
        )
        if any(map(bare.startswith, runs)):
            return True
    return False


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


@cache
def _lexicon() -> dict[str, Any]:
    return tomllib.loads((resources.ROOT / "speech" / "words.toml").read_text(encoding="utf-8"))


@cache
def _simplifier() -> OpenCC:
    from opencc import OpenCC

    return OpenCC("t2s")
