"""Turns a reply's Markdown into safe pieces: prose as HTML, and code as plain text."""

from __future__ import annotations

from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token

_LONGEST_DRAFT = 3000  # characters; a draft is laid out afresh many times a second
_FENCE = "```"


@dataclass(frozen=True)
class Prose:
    html: str


@dataclass(frozen=True)
class Code:
    text: str
    language: str


def is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


class _SafeMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return is_web_address(url)


_PARSER = (
    _SafeMarkdown("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable("image")
)


def draft_html(markdown: str) -> str:
    """An unfinished reply in one piece. Of a long one, only the end."""
    if len(markdown) > _LONGEST_DRAFT:
        cut = len(markdown) - _LONGEST_DRAFT
        cut = max(markdown.find("\n", cut, cut + _LONGEST_DRAFT // 2) + 1, cut)
        reopened = f"{_FENCE}\n" if markdown.count(_FENCE, 0, cut) % 2 else ""
        markdown = f"…\n\n{reopened}{markdown[cut:]}"
    return str(_PARSER.render(markdown)).strip()


def split_reply(markdown: str) -> list[Prose | Code]:
    """The reply in reading order. A list that a code block interrupts goes on counting after it."""
    pieces: list[Prose | Code] = []
    prose: list[Token] = []
    open_lists: list[Token] = []  # each as it must be reopened
    for token in _PARSER.parse(markdown):
        if token.type in ("fence", "code_block"):
            pieces += _rendered(prose)
            pieces.append(Code(token.content.removesuffix("\n"), token.info.strip().partition(" ")[0]))
            prose = list(open_lists)
            continue
        prose.append(token)
        if token.type.endswith("_list_open"):
            open_lists.append(token)
        elif token.type.endswith("_list_close"):
            open_lists.pop()
        elif token.type == "list_item_open" and open_lists[-1].type == "ordered_list_open":
            number = int(open_lists[-1].attrs.get("start", 1))
            open_lists[-1] = open_lists[-1].copy(attrs={"start": number + 1})
    return pieces + _rendered(prose)


def _rendered(tokens: list[Token]) -> list[Prose]:
    if not any(token.type in ("inline", "hr") for token in tokens):
        return []
    return [Prose(_PARSER.renderer.render(tokens, _PARSER.options, {}).strip())]
