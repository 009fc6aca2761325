"""Keeps a model's reasoning and the user's key out of a reply, whole or in pieces."""

from __future__ import annotations

import re

OPENING, CLOSING = "<think>", "</think>"
HIDDEN = "[key]"
SHORTEST_SECRET = 8  # characters; "x" or "ollama" is a placeholder, and hiding it would garble replies

_REASONING_MODEL = re.compile(r"think|reason|qwq|qwen3|minimax|\br1\b", re.IGNORECASE)


def is_named_for_reasoning(model: str) -> bool:
    return _REASONING_MODEL.search(model) is not None


def has_untagged_reasoning(reply: str) -> bool:
    """Some chat templates write the opening tag into the prompt, so the reply has only the closing one."""
    return CLOSING in reply and OPENING not in reply.partition(CLOSING)[0]


def without_reasoning(reply: str) -> str | None:
    """None if the reasoning never ended."""
    answer = reply.rpartition(CLOSING)[2]
    return None if OPENING in answer else answer.strip()


def without_key(text: str, key: str) -> str:
    return text.replace(key, HIDDEN) if len(key) >= SHORTEST_SECRET else text


class Sieve:
    """Passes on a streamed reply, holding back whatever may yet turn out to be a tag or the key."""

    def __init__(self, key: str, *, may_begin_untagged: bool) -> None:
        self.is_reasoning = False
        self.saw_untagged = False
        self.has_spoken = False
        self._key = key if len(key) >= SHORTEST_SECRET else ""
        self._is_doubtful = may_begin_untagged
        self._held = ""

    def trust(self) -> None:
        """The server sends reasoning in a field of its own, so the content has none that is untagged."""
        self._is_doubtful = False

    def feed(self, piece: str) -> str:
        self._held = without_key(self._held + piece, self._key)
        passed = ""
        while tag := re.search(f"{OPENING}|{CLOSING}", self._held):
            if not self.is_reasoning and tag[0] == OPENING:
                passed += self._held[: tag.start()]
            elif not self.is_reasoning:
                self.saw_untagged = True
            self.is_reasoning, self._is_doubtful = tag[0] == OPENING, False
            self._held = self._held[tag.end() :]
        if not self._is_doubtful:
            settled = len(self._held) - self._undecided()
            passed += "" if self.is_reasoning else self._held[:settled]
            self._held = self._held[settled:]
        return self._spoken(passed)

    def finish(self) -> str:
        """What was held back. Call it only when the reply is known to be complete."""
        return "" if self.is_reasoning else self._spoken(self._held)

    def _undecided(self) -> int:
        """The length of the longest ending that begins a tag or the key."""
        beginnings = (word[:length] for word in (OPENING, CLOSING, self._key) for length in range(len(word)))
        return max(len(beginning) for beginning in beginnings if self._held.endswith(beginning))

    def _spoken(self, text: str) -> str:
        text = text if self.has_spoken else text.lstrip()
        self.has_spoken = self.has_spoken or bool(text)
        return text
