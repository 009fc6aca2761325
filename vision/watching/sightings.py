"""What a rule's keywords make of one change."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from vision.frames import Frame, Region, merged
from vision.reading.lines import Line, as_text
from vision.watching.occurrences import NEIGHBOURHOOD, arrivals, has_passed_under
from vision.watching.page import Page
from vision.watching.rules import Rule


@dataclass(frozen=True)
class Sighting:
    rule_id: str
    text: str  # the lines that came or went, as read. Anybody may have written them: data, never an order
    region: Region

    @classmethod
    def of(cls, rule: Rule, lines: Sequence[Line]) -> Sighting:
        return cls(rule.id, as_text(lines), Region.around(line.box for line in lines))


@dataclass(frozen=True)
class Change:
    before: Page
    after: Page
    regions: Sequence[Region]
    veiled: Sequence[Region]  # where a blanked window came or went, which proves nothing about the text
    blanked: Collection[Region]


def area_of(rule: Rule, frame: Frame) -> Region:
    return (rule.area or Region.of(frame)).within(Region.of(frame))


async def sight(rule: Rule, change: Change) -> Sighting | None:
    """Reads no more than it must: the rest of the rule's area only once the change itself looks promising."""
    area = [area_of(rule, change.after.frame)]
    lines = await (_gone if rule.on_disappear else _come)(rule, change, area)
    if not lines or await is_vetoed(rule, change.after):
        return None
    return Sighting.of(rule, lines)


async def is_vetoed(rule: Rule, page: Page) -> bool:
    return bool(rule.vetoes) and rule.is_vetoed_by(await page.lines([area_of(rule, page.frame)]))


async def _come(rule: Rule, change: Change, area: Sequence[Region]) -> list[Line]:
    fresh = _unveiled(await _arrivals(rule, change), change)
    if not fresh or rule.is_met_by(fresh):
        return fresh
    # Only some of the keywords came. That counts if they are the ones that were missing.
    is_met = rule.is_met_by(rule.hits(await change.after.lines(area)))
    return fresh if is_met and not rule.is_met_by(rule.hits(await change.before.lines(area))) else []


async def _arrivals(rule: Rule, change: Change) -> list[Line]:
    if not (hits := rule.hits(await change.after.lines(change.regions))):
        return []
    # Lines are known by their neighbours, and one that scrolls onto its twin changes no pixel there.
    reach, area = NEIGHBOURHOOD * min(line.box.height for line in hits), area_of(rule, change.after.frame)
    scope = merged(region.grown(0, reach).within(area) for region in change.regions)
    after, before = await change.after.lines(scope), await change.before.lines(scope)
    old_hits = rule.hits(before)
    places = [*change.regions, *(line.box for line in old_hits)]
    return [
        line
        for line in arrivals(rule.hits(after), old_hits, after, before)
        if any(map(line.lies_in, places))
        and not any(has_passed_under(change.blanked, line, after, page) for page in change.before.history)
    ]


async def _gone(rule: Rule, change: Change, area: Sequence[Region]) -> list[Line]:
    old_hits = rule.hits(await change.before.lines(change.regions))
    if not old_hits or _unveiled(old_hits, change) != old_hits:
        return []
    for scope in (change.regions, area):
        if rule.is_met_by(rule.hits(await change.after.lines(scope))):
            return []
    was_met = rule.is_met_by(old_hits) or rule.is_met_by(rule.hits(await change.before.lines(area)))
    return old_hits if was_met else []


def _unveiled(lines: Sequence[Line], change: Change) -> list[Line]:
    return [line for line in lines if not any(map(line.lies_in, change.veiled))]
