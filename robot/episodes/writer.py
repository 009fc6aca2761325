"""Writes one episode into its folder, only ever appending. Every method may raise OSError."""

from __future__ import annotations

import os
import secrets
import struct
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from io import FileIO
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from robot.arm.samples import Sample, poses_of
from robot.episodes.episode import NOTHING, Event, Outcome, Picture, Span, Summary
from robot.episodes.folder import LOG_FILE, SUMMARY_FILE, VIDEO_SUFFIX
from robot.episodes.records import TICK_NUMBER, Record, packed
from robot.world.desk import Desk
from robot.world.things import Thing


def new_id(now: datetime) -> str:
    """The time in UTC, to the millisecond, and enough chance that two processes do not collide."""
    return f"{now.astimezone(UTC):%Y%m%d-%H%M%S}-{now.microsecond // 1000:03x}{secrets.randbits(20):05x}"


def write_summary(folder: Path, summary: Summary) -> None:
    """The last file of an episode. The folder counts as finished only once it has been moved into place."""
    with FileIO(folder / SUMMARY_FILE, "w") as file:
        _append(file, to_json(summary, indent=1))


class EpisodeWriter:
    """Gathers records in memory until `flush`."""

    def __init__(self, folder: Path, first: Summary) -> None:
        self._folder, self._first = folder, first
        self._ticks = 0
        self._spans: dict[int, Span] = {}
        self._events: list[Event] = []
        self._samples: list[Sample] = []
        self._described: dict[Record, object] = {}
        self._files: dict[str, FileIO] = {}
        self._unwritten: dict[str, list[bytes]] = {}
        self._add(Record.SUMMARY, to_json(first))

    def add_samples(self, samples: Sequence[Sample]) -> None:
        self._samples += samples

    def add_span(self, span: Span) -> None:
        self._spans[span.start] = span
        self._add(Record.SPAN, to_json(span))

    def add_event(self, event: Event) -> None:
        self._events.append(event)
        self._add(Record.EVENT, to_json(event))

    def add_sighting(self, tick: int, desk: Desk) -> None:
        """What a camera makes of the desk, from this tick on."""
        self._describe(Record.SEEN_THINGS, desk.things)
        row = [_indices(desk.things).get(desk.held, NOTHING), *poses_of(desk.things)]
        self._add(Record.SIGHTING, TICK_NUMBER.pack(tick) + np.array(row, "<f4").tobytes())

    def add_picture(self, camera: str, picture: Picture) -> None:
        self._add(Record.PICTURE, TICK_NUMBER.pack(picture.tick) + picture.jpeg, camera + VIDEO_SUFFIX)

    def flush(self) -> None:
        samples, self._samples = self._samples, []
        for things, alike in groupby(samples, key=attrgetter("things")):
            self._add_rows(things, list(alike))
        unwritten, self._unwritten = self._unwritten, {}
        for name, records in unwritten.items():
            if name not in self._files:
                self._files[name] = FileIO(self._folder / name, "a")
            _append(self._files[name], b"".join(records))

    def finish(self, outcome: Outcome, reply: str) -> Summary:
        self.flush()
        summary = replace(
            self._first,
            outcome=outcome,
            reply=reply,
            ticks=self._ticks,
            skills=tuple(span for span in self._spans.values() if span.start < span.end),
            events=tuple(self._events),
            cameras=tuple(sorted(Path(name).stem for name in self._files if name != LOG_FILE)),
        )
        self.close()
        write_summary(self._folder, summary)
        return summary

    def close(self) -> None:
        while self._files:
            self._files.popitem()[1].close()

    def _add(self, kind: Record, body: bytes, name: str = LOG_FILE) -> None:
        self._unwritten.setdefault(name, []).append(packed(kind, body))

    def _add_rows(self, things: tuple[Thing, ...], samples: list[Sample]) -> None:
        self._describe(Record.THINGS, things)
        indices = _indices(things)
        commands = struct.Struct(f"{len(samples[0].targets) + 1}d").pack
        rows = [
            commands(*targets, indices.get(held, NOTHING)) + measured
            for measured, _, held, targets in samples
        ]
        self._add(Record.ROWS, np.frombuffer(b"".join(rows)).astype("<f4").tobytes())
        self._ticks += len(samples)

    def _describe(self, kind: Record, things: tuple[Thing, ...]) -> None:
        """Unless nothing has changed but the poses of movable things, which the rows hold."""
        description = [
            (each.id, each.kind, each.color, each.size, each.names) if each.kind.is_movable else each
            for each in things
        ]
        if description != self._described.get(kind):
            self._described[kind] = description
            self._add(kind, to_json(things))


def _indices(things: tuple[Thing, ...]) -> dict[str | None, int]:
    return {thing.id: index for index, thing in enumerate(things)}


def _append(file: FileIO, content: bytes) -> None:
    rest = memoryview(content)
    while rest:  # a disk that is filling up takes a part, and refuses only the next write
        rest = rest[file.write(rest) :]
    os.fsync(file.fileno())
