"""Scores sentences, with no model or with several side by side, judged by what the arm really did."""

from __future__ import annotations

import asyncio
import statistics
from collections import Counter
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass

import resources
from app.core.assembly import headless_companion
from app.core.clock import SystemClock
from app.core.turn import Reader, Turn
from app.evaluation.cases import Case, CaseError, play
from app.evaluation.tables import table
from app.providers.client import ChatClient
from app.providers.profiles import chat_model
from app.storage.settings import Settings
from robot.arm.local import LocalArm
from robot.evaluation.judge import Grade
from robot.language.modelled.model import Exchange, Format, Message, ModelError, Schema

BUILT_IN = resources.ROOT / "evaluation" / "sentences.jsonl"
OFFLINE = "offline"


@dataclass(frozen=True)
class Contender:
    """What reads the sentences."""

    name: str
    settings: Settings | None = None  # None: no model
    profile: str | None = None  # None: the chat profile, as the environment overrides it
    is_model_only: bool = False

    def client(self) -> ChatClient | None:
        return None if self.settings is None else chat_model(self.settings, self.profile)

    def describe(self) -> dict[str, object]:
        client = self.client()
        return {"name": self.name, "model_only": self.is_model_only, "model": client and client.describe()}


def choose_contenders(settings: Settings, names: Sequence[str], *, is_model_only: bool) -> list[Contender]:
    known = settings.models.profiles
    contenders = []
    for name in dict.fromkeys(names):
        if name not in known and name != OFFLINE:
            raise CaseError(f"There is no profile '{name}'. Choose from {', '.join([*known, OFFLINE])}.")
        contenders.append(
            Contender(name, settings, name, is_model_only) if name in known else Contender(name)
        )
    if not names:
        client = chat_model(settings)
        contenders.append(
            Contender(client.name, settings, None, is_model_only) if client else Contender(OFFLINE)
        )
    if is_model_only and not any(contender.settings for contender in contenders):
        raise CaseError("--model-only needs a model. Add a profile in Settings, or set DESKHAND_MODEL.")
    return contenders


class _Recorded:
    """A model whose exchanges are kept. Its readings go unconfirmed, as it is they that are measured."""

    confirm_readings = False

    def __init__(self, client: ChatClient) -> None:
        self.name, self.is_strict, self.destination = client.name, client.is_strict, client.destination
        self.exchanges: list[Exchange] = []
        self._client = client

    async def complete(self, messages: Sequence[Message], schema: Schema) -> Exchange:
        try:
            self.exchanges.append(await self._client.complete(messages, schema))
        except ModelError as error:
            self.exchanges += error.exchanges
            raise
        return self.exchanges[-1]

    async def stream(self, messages: Sequence[Mapping[str, object]]) -> AsyncGenerator[str]:
        clock, text = SystemClock(), ""
        began = clock.monotonic()
        try:
            async with aclosing(self._client.stream(messages)) as pieces:
                async for piece in pieces:
                    text += piece
                    yield piece
        finally:
            seconds = clock.monotonic() - began
            asked = tuple({key: str(value) for key, value in message.items()} for message in messages)
            self.exchanges.append(Exchange(asked, text, text, Format.TEXT, None, None, seconds))


@dataclass(frozen=True)
class Mark:
    contender: str
    source: Reader  # of the turn that needed the most help
    grade: Grade
    why: str
    turns: tuple[Turn, ...]
    exchanges: tuple[Exchange, ...]


def run_case(case: Case, contender: Contender) -> Mark:
    arm = LocalArm(case.things)
    companion = headless_companion(arm)
    client = contender.client()
    model = _Recorded(client) if client else None
    companion.set_model(model, exclusively=contender.is_model_only)
    turns, judgement = asyncio.run(play(case, arm, companion))
    source = max((turn.source for turn in turns), key=list(Reader).index)
    exchanges = tuple(model.exchanges) if model else ()
    return Mark(contender.name, source, judgement.grade, judgement.why, tuple(turns), exchanges)


@dataclass(frozen=True)
class LanguageReport:
    contenders: Sequence[Contender]
    marks: Sequence[Mark]

    @property
    def failures(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.grade is not Grade.RIGHT]

    def _marks_of(self, contender: Contender) -> list[Mark]:
        return [mark for mark in self.marks if mark.contender == contender.name]

    def as_json(self) -> dict[str, object]:
        results = [
            {
                **contender.describe(),
                "total": _grades(marks := self._marks_of(contender)),
                "by_source": {
                    each: _grades([mark for mark in marks if mark.source is each]) for each in Reader
                },
                "usage": _usage(marks),
                "cases": [asdict(mark) for mark in marks],
            }
            for contender in self.contenders
        ]
        return {"version": 1, "results": results}

    def as_markdown(self) -> str:
        columns = [self._marks_of(contender) for contender in self.contenders]
        rows: list[list[object]] = [["All cases", *map(_score, columns)]]
        for source in Reader:
            if any(mark.source is source for mark in self.marks):
                shares = ([mark for mark in marks if mark.source is source] for marks in columns)
                rows.append([f"Read by {source}", *map(_score, shares)])
        usages = [_usage(marks) for marks in columns]
        if any(usage["calls"] for usage in usages):
            rows += [
                [name.replace("_", " ").capitalize(), *(each[name] for each in usages)] for name in usages[0]
            ]
        lines = ["# Language", "", *table(["", *(each.name for each in self.contenders)], rows)]
        if self.failures:
            lines += ["", "## Failures", "", *map(_failure_line, self.failures)]
        return "\n".join(lines) + "\n"


def _grades(marks: Sequence[Mark]) -> dict[Grade, int]:
    counts = Counter(mark.grade for mark in marks)
    return {grade: counts[grade] for grade in Grade}


def _score(marks: Sequence[Mark]) -> str:
    grades = _grades(marks)
    return f"{grades[Grade.RIGHT]}/{len(marks)} right, {grades[Grade.WRONG]} wrong" if marks else "-"


def _usage(marks: Sequence[Mark]) -> dict[str, float]:
    exchanges = [exchange for mark in marks for exchange in mark.exchanges]
    return {
        "calls": len(exchanges),
        "tokens_in": sum(exchange.tokens_in or 0 for exchange in exchanges),
        "tokens_out": sum(exchange.tokens_out or 0 for exchange in exchanges),
        "median_seconds": round(statistics.median([exchange.seconds for exchange in exchanges] or [0]), 2),
    }


def _failure_line(mark: Mark) -> str:
    said, reply = " / ".join(turn.text for turn in mark.turns), " ".join(mark.turns[-1].reply.split())
    return f"- {mark.contender}, {mark.grade} ({mark.source}): “{said}”: {mark.why}. “{reply}”"
