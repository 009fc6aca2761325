"""Looks at one frame after another, and says which rules have just come true."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from vision.frames import Frame, Region, merged
from vision.reading.lines import Line, Reader, as_text
from vision.watching.gate import Gate
from vision.watching.judging import Docket, Judge
from vision.watching.memo import Hashing, Memo, key_of
from vision.watching.metrics import Metrics
from vision.watching.page import Page
from vision.watching.rules import Rule
from vision.watching.sightings import Change, Sighting, area_of, is_vetoed, sight

_SHADOW = 24  # px around a blanked window that change when it moves
_TIME_OF_DAY = re.compile(r"\d{1,2}\s?[:：]\s?\d\d(?:[:：]\d\d)?")


@dataclass(frozen=True)
class Sample:
    changed: bool  # the gate's verdict on this frame, whatever the rules
    sightings: tuple[Sighting, ...] = ()  # at most one for each rule
    regions: tuple[Region, ...] = ()  # where it changed
    failure: Exception | None = None  # what the reader or the judge raised
    is_pending: bool = False  # a change still waits for one of them, and the next sample tries again


class UndecidedError(Exception):
    """The rule has a description, and there is no judge or it declined."""


class _RememberingReader:
    """Apart from the Watcher, or its Page would lead back to it, and their frames await a collection."""

    def __init__(self, reader: Reader, hashing: Hashing, metrics: Metrics) -> None:
        self._reader, self._hashing, self._metrics = reader, hashing, metrics
        self._readings: Memo[Sequence[Line]] = Memo()

    async def read(self, picture: Frame) -> Sequence[Line]:
        key = await asyncio.to_thread(key_of, picture, self._hashing)
        if (lines := self._readings.recall(key)) is None:
            lines = await self._reader.read(key.pixels)
            self._metrics.reads += 1
            self._readings.keep(key, lines)
        return lines


class Watcher:
    """For one screen or camera. Without a `judge`, rules with a description never fire."""

    def __init__(
        self,
        gate: Gate,
        reader: Reader,
        judge: Judge | None = None,
        *,
        hashing: Hashing = "phash",
        metrics: Metrics | None = None,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self.metrics = metrics or Metrics()
        self._gate, self._monotonic = gate, monotonic
        self._read = _RememberingReader(reader, hashing, self.metrics).read
        self._docket = Docket(judge, hashing, self.metrics) if judge else None
        self._turn = asyncio.Lock()
        self._page: Page | None = None  # as it was last analysed
        self._armed: list[Rule] = []  # the rules of that moment; for a newer one, what is there is baseline
        self._blanked: set[Region] = set()
        # What has happened since:
        self._news: list[Region] = []
        self._slight: list[Region] = []
        self._veiled: list[Region] = []
        self._sightings: list[Sighting] = []

    async def sample(self, frame: Frame, rules: Iterable[Rule], blanked: Iterable[Region] = ()) -> Sample:
        """`blanked` is what capture has hidden. If the call is cancelled, the next one makes up for it."""
        async with self._turn:
            started = self._monotonic()
            news = await self._look(frame, set(blanked))
            usable = [rule for rule in rules if not rule.is_empty and (self._docket or not rule.description)]
            work_before, failure = (self.metrics.reads, self.metrics.judgements), None
            try:
                await self._analyse(frame, usable)
            except Exception as error:
                failure = error
                self.metrics.failures += 1
            self.metrics.checks += 1
            if failure or (self.metrics.reads, self.metrics.judgements) != work_before:
                self.metrics.count_analysis(self._monotonic() - started)
            ids = {rule.id for rule in usable}
            sightings = {found.rule_id: found for found in self._sightings if found.rule_id in ids}
            self._sightings = []
            self.metrics.firings.update(list(sightings))
            is_pending = bool(self._news or self._slight or (self._docket and self._docket.is_waiting))
            return Sample(bool(news), tuple(sightings.values()), news, failure, is_pending)

    async def present(self, frame: Frame, rule: Rule) -> Sighting | None:
        """Whether what the rule describes is there now, new or not. It leaves the watching as it is.

        Raises UndecidedError, and whatever the reader or the judge raises.
        """
        page, area = Page(frame, self._read), area_of(rule, frame)
        if rule.is_empty or not area.area:
            return None
        lines = await page.lines([area])
        hits = rule.hits(lines)
        if (rule.keywords and not rule.is_met_by(hits)) or await is_vetoed(rule, page):
            return None
        if rule.description:
            upheld = self._docket and await self._docket.upheld([rule], frame[area.slices], as_text(lines))
            if upheld is None:
                raise UndecidedError("This rule needs a model, and none can be asked now.")
            if not upheld:
                return None
        return Sighting.of(rule, hits) if hits else Sighting(rule.id, as_text(lines), area)

    async def lines(self, frame: Frame, rule: Rule) -> Sequence[Line]:
        """All the text in the rule's area. What `present` has just read is not read again."""
        area = area_of(rule, frame)
        return await Page(frame, self._read).lines([area]) if area.area else []

    async def _look(self, frame: Frame, blanked: set[Region]) -> tuple[Region, ...]:
        """Notes what changed, and returns the news in it."""

        def look() -> tuple[Region, ...]:
            changes = self._gate.changes(frame)
            if self._page is None or self._page.frame.shape != frame.shape:
                self._page, self._armed, self._blanked = Page(frame.copy(), self._read), [], blanked
                self._news, self._slight, self._veiled = [], [], []
                return ()
            veiled = [part.grown(_SHADOW, _SHADOW) for part in _in_only_one(blanked, self._blanked)]
            old = self._page.frame
            news = tuple(part for each in changes.news for part in _changed_beside(veiled, each, old, frame))
            slight = [region for region in (*changes.news, *changes.slight) if region not in news]
            self._blanked = blanked
            self._news = merged([*self._news, *news])
            self._slight = merged([*self._slight, *slight])
            self._veiled = list({*self._veiled, *veiled})
            return news

        looking = asyncio.ensure_future(asyncio.to_thread(look))
        try:
            return await asyncio.shield(looking)
        finally:
            await asyncio.wait([looking])  # a thread cannot be cancelled, and must not meet the next sample

    async def _analyse(self, frame: Frame, rules: list[Rule]) -> None:
        assert self._page is not None
        armed = [rule for rule in rules if rule in self._armed]
        if self._docket:
            self._docket.keep_only(armed)
        changed = [*self._news, *(region for region in self._slight if not self._is_clock(region, rules))]
        if changed:
            await self._turn_page(self._page, frame, changed, armed)
        veiled = self._veiled
        self._armed, self._news, self._slight, self._veiled = rules, [], [], []
        if self._docket is None:
            return
        for rule in rules:
            # What is to disappear must first be known to be there.
            if rule not in armed and rule.on_disappear and not rule.keywords:
                self._docket.add(rule, _parts_in(area_of(rule, frame), [Region.of(frame)]))
        while self._docket.is_waiting:
            if (sightings := await self._docket.hear_next(self._page, veiled)) is None:
                break
            self._sightings += sightings

    async def _turn_page(self, before: Page, frame: Frame, changed: list[Region], rules: list[Rule]) -> None:
        """Changes nothing unless all the reading succeeds."""
        after = await asyncio.to_thread(before.turned, frame, changed)
        found: dict[Rule, Sighting | None] = {}
        for rule in rules:
            if rule.keywords and (parts := _parts_in(area_of(rule, frame), changed)):
                found[rule] = await sight(rule, Change(before, after, parts, self._veiled, self._blanked))
        self._page = after
        for rule in rules:
            sighting = found.get(rule)
            if not rule.description:
                self._sightings += [sighting] if sighting else []
            elif self._docket and (sighting or not rule.keywords):
                regions = [sighting.region] if sighting else self._news
                self._docket.add(rule, _parts_in(area_of(rule, frame), regions))

    def _is_clock(self, region: Region, rules: Sequence[Rule]) -> bool:
        """Reading a clock every minute would keep the reader's process alive for ever."""
        assert self._page is not None
        if any(_TIME_OF_DAY.search(keyword) for rule in rules for keyword in rule.keywords):
            return False
        for line in self._page.known_lines([region]):
            letter = line.box.width / len(line.text)
            for digits in _TIME_OF_DAY.finditer(line.text):
                left, right = (line.box.left + letter * index for index in digits.span())
                place = Region.between(left, line.box.top, right, line.box.bottom)
                if region.is_covered_by([place.grown(line.box.height, line.box.height // 2)]):
                    return True
        return False


def _parts_in(area: Region, regions: Iterable[Region]) -> list[Region]:
    return [region.within(area) for region in regions if region.touches(area)]


def _changed_beside(veiled: Sequence[Region], region: Region, old: Frame, new: Frame) -> list[Region]:
    if not any(map(region.touches, veiled)):
        return [region]
    return [part for part in region.without(veiled) if (old[part.slices] != new[part.slices]).any()]


def _in_only_one(some: set[Region], others: set[Region]) -> list[Region]:
    pairs = ((some, others), (others, some))
    return [part for these, those in pairs for region in these for part in region.without(those)]
