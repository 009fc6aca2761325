"""Goes over a conversation with the checklist. It changes the list and nothing else."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import resources
from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Author, Item, ItemStatus
from scheduler.checklist.likeness import gist
from scheduler.clock import Clock
from scheduler.gate import Memo
from scheduler.heartbeat.directives import Directive, Verb, read_verdict

MOST_DIRECTIVES = 20  # of one review
MOST_LOOSE_ENDS = 20
MOST_ITEMS_SHOWN = 100  # to a model
LONGEST_TEXT = 500  # characters of a message or an item that a model is shown, or may add
OVERDUE = timedelta(minutes=15)  # after its reminder, an item is worth a second word

Said = tuple[str, str]  # "user" or "assistant", and the words
Ask = Callable[[str, str], Awaitable[str]]  # a model's reply to instructions and material


@dataclass(frozen=True)
class LooseEnd:
    """A task that failed, or whose confirmation nobody answered."""

    sentence: str
    why: str


@dataclass(frozen=True)
class Memory:
    loose_ends: tuple[LooseEnd, ...] = ()
    chased: tuple[str, ...] = ()  # the ids of overdue items that have been mentioned
    reviewed: str = ""  # a digest of what a model last saw


@dataclass
class Findings:
    loose: list[Item] = field(default_factory=list)
    overdue: list[Item] = field(default_factory=list)
    added: list[Item] = field(default_factory=list)
    done: list[Item] = field(default_factory=list)
    dismissed: list[Item] = field(default_factory=list)
    remark: str = ""


class Heartbeat:
    def __init__(
        self, checklist: Checklist, clock: Clock, memory: Memo[Memory], is_arm_job: Callable[[str], bool]
    ) -> None:
        self._checklist, self._clock, self._memory, self._is_arm_job = checklist, clock, memory, is_arm_job

    def note_task(self, sentence: str, why_loose: str | None) -> None:
        """A task that ends well also ties up an earlier try."""
        memory = self._memory.value
        ends = [each for each in memory.loose_ends if gist(each.sentence) != gist(sentence)]
        if why_loose is not None:
            ends.append(LooseEnd(sentence, why_loose))
        self._memory.value = replace(memory, loose_ends=tuple(ends[-MOST_LOOSE_ENDS:]))

    def follow_up(self) -> Findings:
        """The part that needs no model."""
        memory, now, pending = self._memory.value, self._clock.now(), self._pending()
        loose = (Item(each.sentence, now, Author.DESKHAND, notes=each.why) for each in memory.loose_ends)
        added = self._add_new(loose, pending)
        overdue = [item for item in pending if item.is_announced and item.due and item.due + OVERDUE <= now]
        self._memory.value = replace(memory, loose_ends=(), chased=tuple(item.id for item in overdue))
        return Findings(added, [item for item in overdue if item.id not in memory.chased])

    async def consult(
        self, talk: Sequence[Said], ask: Ask, findings: Findings, *, extra: str, longest_aside: int
    ) -> None:
        """Adds to `findings`. Whatever `ask` raises passes through, and the review is then still owed."""
        if not (talk or self._pending()) or self._digest(talk, extra) == self._memory.value.reviewed:
            return
        instructions = (resources.ROOT / "prompts" / "heartbeat.txt").read_text(encoding="utf-8")
        shown = self._pending()[:MOST_ITEMS_SHOWN]
        reply = await ask(f"{instructions}\n{extra}".strip(), self._material(talk, shown))
        verdict = read_verdict(reply, longest_aside)
        self._obey(verdict.directives[:MOST_DIRECTIVES], shown, findings)
        findings.remark = verdict.remark
        self._memory.value = replace(self._memory.value, reviewed=self._digest(talk, extra))

    def _obey(self, directives: Sequence[Directive], shown: Sequence[Item], findings: Findings) -> None:
        now = self._clock.now()
        new = (each.argument[:LONGEST_TEXT] for each in directives if each.verb is Verb.ADD)
        # What the user has ticked or dismissed does not come back either.
        findings.added = self._add_new(
            (Item(text, now, Author.MODEL) for text in new), self._checklist.items()
        )
        for directive in directives:
            named = set(re.findall(r"[0-9a-z]+", directive.argument.lower()))
            for item in shown:
                # An item that the user has changed meanwhile is no longer the one that the model judged.
                if item.id.lower() not in named or self._checklist.get(item.id) != item:
                    continue
                if directive.verb is Verb.DISMISS:
                    self._checklist.save(replace(item, status=ItemStatus.DISMISSED))
                    findings.dismissed.append(item)
                elif directive.verb is Verb.DONE and not self._is_arm_job(item.content):
                    self._checklist.save(replace(item, status=ItemStatus.DONE))
                    findings.done.append(item)

    def _pending(self) -> list[Item]:
        return [item for item in self._checklist.items() if item.status is ItemStatus.PENDING]

    def _add_new(self, items: Iterable[Item], known: Sequence[Item]) -> list[Item]:
        new = {gist(item.content): item for item in items}
        for item in known if new else ():
            new.pop(gist(item.content), None)
        return self._checklist.add(*new.values()) if new else []

    def _digest(self, talk: Sequence[Said], extra: str) -> str:
        now = self._clock.now()
        items = [(item.id, item.content, bool(item.due and item.due <= now)) for item in self._pending()]
        # Deskhand's own messages, this review's among them, are no news.
        said = [text for role, text in talk if role == "user"]
        return hashlib.sha256(json.dumps([said[-3:], items, extra]).encode()).hexdigest()

    def _material(self, talk: Sequence[Said], items: Sequence[Item]) -> str:
        def local(moment: datetime) -> str:
            return f"{moment.astimezone(self._clock.zone()):%Y-%m-%d %H:%M}"

        material = {
            "now": local(self._clock.now()),
            "conversation": [{"from": role, "text": text[:LONGEST_TEXT]} for role, text in talk],
            "open_items": [
                {"id": item.id, "text": item.content[:LONGEST_TEXT], "due": item.due and local(item.due)}
                for item in items
            ],
        }
        return json.dumps(material, ensure_ascii=False)
