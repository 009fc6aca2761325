"""Runs saved screenshots past a new screen watcher, to see what it would have made of them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.core.watching.lookout import rule_of
from app.core.watching.viewpoints import Snapshot
from app.storage.settings import ScreenSettings
from scheduler.triggers import OnSight
from vision.frames import Region
from vision.pictures import load_picture
from vision.reading.lines import Reader
from vision.screen.capture import BLANK
from vision.screen.gate import ScreenGate
from vision.watching.metrics import Metrics
from vision.watching.watcher import Watcher

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".ppm")


@dataclass(frozen=True)
class Verdict:
    file: str
    changed: bool
    fired: tuple[str, ...]  # ids


def pictures_in(folder: Path) -> list[Path]:
    """By name, with 2 before 10. Raises OSError."""

    def place(path: Path) -> list[tuple[int, str]]:
        parts = re.split(r"([0-9]+)", path.name)
        return [(int(part), part) if index % 2 else (0, part) for index, part in enumerate(parts)]

    shown = (path for path in folder.iterdir() if not path.name.startswith(".") and not path.is_dir())
    return sorted((path for path in shown if path.suffix.lower() in SUFFIXES), key=place)


async def replay(
    files: Sequence[Path],
    rules: Mapping[str, OnSight],
    settings: ScreenSettings,
    reader: Reader,
    metrics: Metrics,
) -> list[Verdict]:
    """No rule acts and no model is asked. Raises PictureError, and whatever the reader raises."""
    watcher = Watcher(ScreenGate(), reader, hashing=settings.hash, metrics=metrics)
    blanked = tuple(Region(*area) for area in settings.excluded_areas)
    verdicts = []
    for file in files:
        snapshot = Snapshot(load_picture(file), blanked)
        for region in blanked:
            snapshot.frame[region.slices] = BLANK
        sample = await watcher.sample(
            snapshot.frame, [rule_of(name, rule, snapshot) for name, rule in rules.items()], blanked
        )
        if sample.failure is not None:
            raise sample.failure
        verdicts.append(Verdict(file.name, sample.changed, tuple(each.rule_id for each in sample.sightings)))
    return verdicts
