"""Rules with a description, which only a model can decide."""

from __future__ import annotations

import asyncio
from collections.abc import Collection, Sequence
from typing import Protocol

from vision.frames import Frame, Region
from vision.reading.lines import as_text
from vision.watching.memo import Hashing, Memo, key_of
from vision.watching.metrics import Metrics
from vision.watching.page import Page
from vision.watching.rules import Rule
from vision.watching.sightings import Sighting, area_of, is_vetoed

_SURROUNDINGS = 48  # px shown around a change


class Judge(Protocol):
    async def judge(self, picture: Frame, text: str, rules: Sequence[Rule]) -> Collection[str] | None:
        """The ids of the rules whose description is true of the picture, whatever their `on_disappear`.

        None declines, as when the budget is spent. After that or an exception, the question is put again
        with the next sample.
        """


class Docket:
    """The questions that wait for the judge, and where each description is known to hold."""

    def __init__(self, judge: Judge, hashing: Hashing, metrics: Metrics) -> None:
        self._judge, self._hashing, self._metrics = judge, hashing, metrics
        self._waiting: dict[Rule, Region] = {}
        self._holding: dict[Rule, list[Region]] = {}
        self._verdicts: Memo[dict[str, bool]] = Memo()  # by description

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def keep_only(self, rules: Collection[Rule]) -> None:
        self._waiting = {rule: region for rule, region in self._waiting.items() if rule in rules}
        self._holding = {rule: regions for rule, regions in self._holding.items() if rule in rules}

    def add(self, rule: Rule, regions: Sequence[Region]) -> None:
        """Joins the rule's question, if one waits, so that a rule costs at most one call per sample."""
        held = [place for place in self._holding.get(rule, ()) if any(map(place.touches, regions))]
        waiting = [self._waiting[rule]] if rule in self._waiting else []
        if regions:
            self._waiting[rule] = Region.around([*regions, *held, *waiting])

    async def hear_next(self, page: Page, veiled: Sequence[Region]) -> list[Sighting] | None:
        """Settles the rules that wait on one region. None if the judge declines."""
        views = {rule: view_of(rule, region, page.frame) for rule, region in self._waiting.items()}
        view = next(iter(views.values()))
        rules = [rule for rule in views if views[rule] == view]
        text = as_text(await page.lines([view]))
        eligible = [rule for rule in rules if await _is_eligible(rule, page, view)]
        upheld = await self.upheld(eligible, page.frame[view.slices], text)
        if upheld is None:
            return None
        sightings = []
        for rule in rules:
            region = self._waiting.pop(rule)
            if rule in eligible and self._is_news(rule, region, rule in upheld, veiled):
                sightings.append(Sighting(rule.id, text, region))
        return sightings

    async def upheld(self, rules: Sequence[Rule], picture: Frame, text: str) -> list[Rule] | None:
        """Those whose description is true of the picture. None if the judge declines."""
        key = await asyncio.to_thread(key_of, picture, self._hashing)
        if (verdicts := self._verdicts.recall(key)) is None:
            self._verdicts.keep(key, verdicts := {})
        if unknown := [rule for rule in rules if rule.description not in verdicts]:
            if (ids := await self._judge.judge(picture, text, unknown)) is None:
                return None
            self._metrics.judgements += 1
            verdicts.update({rule.description: rule.id in ids for rule in unknown})
        return [rule for rule in rules if verdicts[rule.description]]

    def _is_news(self, rule: Rule, region: Region, holds: bool, veiled: Sequence[Region]) -> bool:
        if rule.keywords:  # they have shown that something came or went
            return holds != rule.on_disappear
        places = self._holding.get(rule, [])
        elsewhere = [place for place in places if not place.touches(region)]
        held_here = elsewhere != places
        self._holding[rule] = [*elsewhere, region] if holds else elsewhere
        if rule.on_disappear:
            return held_here and not self._holding[rule] and not any(map(region.touches, veiled))
        return holds and not held_here


def view_of(rule: Rule, region: Region, frame: Frame) -> Region:
    """What the judge is shown: never anything outside the rule's area."""
    return region.grown(_SURROUNDINGS, _SURROUNDINGS).within(area_of(rule, frame))


async def _is_eligible(rule: Rule, page: Page, view: Region) -> bool:
    """While a question waited, its keywords may have left or a veto come."""
    if rule.keywords and not rule.on_disappear and not rule.hits(await page.lines([view])):
        return False
    return not await is_vetoed(rule, page)
