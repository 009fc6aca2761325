"""Reads an episode from its folder. docs/episodes.md describes the format."""

from __future__ import annotations

import json
import os
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from robot.episodes.episode import NOTHING, VERSION, Episode, Event, Floats, Picture, Span, Summary, Track
from robot.episodes.records import TICK_NUMBER, Record, records_in
from robot.phrase import Phrase, PhraseError
from robot.world.things import Thing

SUMMARY_FILE = "episode.json"
LOG_FILE = "ticks.log"
STAR_FILE = "starred"
VIDEO_SUFFIX = ".frames"

_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{8}")
_POSE = 7  # numbers

T = TypeVar("T")


class EpisodeError(PhraseError):
    """An episode cannot be read or changed."""


class NewerFormatError(EpisodeError):
    """A later Deskhand wrote it. It must be left as it is."""


def episode_ids(root: Path) -> list[str]:
    """Of the finished episodes in a folder, the oldest first. Raises OSError."""
    try:
        return sorted(filter(_ID.fullmatch, os.listdir(root)))  # noqa: PTH208  names alone are far quicker
    except FileNotFoundError:
        return []


def is_starred(folder: Path) -> bool:
    return (folder / STAR_FILE).exists()


def read_summary(folder: Path) -> Summary:
    """Raises EpisodeError."""
    with _reading(folder):
        return _summary_from((folder / SUMMARY_FILE).read_bytes(), folder)


def read_episode(folder: Path) -> Episode:
    """Raises EpisodeError."""
    summary = read_summary(folder)
    with _reading(folder):
        log = _Log(folder)
        if not 0 < summary.ticks == log.ticks:
            raise ValueError("rows are missing")
        joints = len(summary.joint_names)
        action = np.concatenate([rows[:, :joints] for rows in log.rows])
        state = np.concatenate([rows[:, joints + 1 : 2 * joints + 1] for rows in log.rows])
        own = _track(log.stretches, log.ticks)
        observed = _track(log.sightings, log.ticks) if log.sightings else own
    return Episode(summary, folder, state, action, observed, own if summary.is_simulated else None)


def read_pictures(folder: Path, camera: str) -> Iterator[Picture]:
    """The video of one of `Summary.cameras`, in order. Raises EpisodeError."""
    with _reading(folder), (folder / f"{camera}{VIDEO_SUFFIX}").open("rb") as file:
        for kind, body in records_in(file):
            if kind == Record.PICTURE:
                yield Picture(TICK_NUMBER.unpack_from(body)[0], body[TICK_NUMBER.size :])


def salvaged_summary(folder: Path) -> Summary | None:
    """Of an unfinished episode, from what reached the disk. None if no row did. Raises EpisodeError."""
    if not (folder / LOG_FILE).exists():
        return None
    with _reading(folder):
        log = _Log(folder)
        if log.first is None or not log.ticks:
            return None
        videos = sorted(each.stem for each in folder.glob(f"*{VIDEO_SUFFIX}"))
        return replace(
            log.first,
            ticks=log.ticks,
            skills=tuple(_within(span, log.ticks) for span in log.spans.values() if span.start < log.ticks),
            events=tuple(event for event in log.events if event.tick <= log.ticks),
            cameras=tuple(name for name in videos if any(read_pictures(folder, name))),
        )


def _within(span: Span, ticks: int) -> Span:
    return span if span.start < span.end <= ticks else replace(span, end=ticks, went_well=False)


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        raise EpisodeError(Phrase("episodes.unreadable", id=folder.name, cause=cause)) from error
    except (ValueError, LookupError, TypeError, RecursionError, struct.error) as error:
        raise EpisodeError(Phrase("episodes.damaged", id=folder.name)) from error


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _parsed(shape: type[T], text: bytes) -> T:
    key: type = shape
    value: T = _adapter(key).validate_json(text)
    return value


def _summary_from(text: bytes, folder: Path) -> Summary:
    if json.loads(text)["version"] > VERSION:
        raise NewerFormatError(Phrase("episodes.newer", id=folder.name))
    summary = _parsed(Summary, text)
    if summary.rate <= 0 or not all(name.isidentifier() for name in summary.cameras):  # they name files
        raise ValueError("not a summary")
    return replace(summary, id=folder.name)


@dataclass(frozen=True)
class _Stretch:
    """From `start` until the next stretch: a row for each tick, or one row for all of them."""

    start: int
    things: tuple[Thing, ...]
    held: Floats
    poses: Floats


class _Log:
    """The whole records of an episode's log."""

    def __init__(self, folder: Path) -> None:
        self.first: Summary | None = None
        self.ticks = 0
        self.rows: list[Floats] = []
        self.stretches: list[_Stretch] = []
        self.sightings: list[_Stretch] = []
        self.spans: dict[int, Span] = {}
        self.events: list[Event] = []
        self._things: tuple[Thing, ...] = ()
        self._seen: tuple[Thing, ...] = ()
        with (folder / LOG_FILE).open("rb") as file:
            for kind, body in records_in(file):
                if self.first is None:
                    self.first = _summary_from(body, folder)
                else:
                    self._take(kind, body, len(self.first.joint_names))

    def _take(self, kind: int, body: bytes, joints: int) -> None:
        match kind:
            case Record.SPAN:
                span = _parsed(Span, body)
                self.spans[span.start] = span
            case Record.EVENT:
                self.events.append(_parsed(Event, body))
            case Record.THINGS:
                self._things = _parsed(tuple[Thing, ...], body)
            case Record.SEEN_THINGS:
                self._seen = _parsed(tuple[Thing, ...], body)
            case Record.ROWS:
                movable = sum(thing.kind.is_movable for thing in self._things)
                rows = np.frombuffer(body, "<f4").reshape(-1, 2 * joints + 1 + _POSE * movable)
                self.rows.append(rows)
                self.stretches.append(
                    _Stretch(self.ticks, self._things, rows[:, joints], rows[:, 2 * joints + 1 :])
                )
                self.ticks += len(rows)
            case Record.SIGHTING:
                row = np.frombuffer(body, "<f4", offset=TICK_NUMBER.size)[None]
                (tick,) = TICK_NUMBER.unpack_from(body)
                self.sightings.append(_Stretch(tick, self._seen, row[:, 0], row[:, 1:]))


def _track(stretches: list[_Stretch], ticks: int) -> Track:
    things = {thing.id: thing for stretch in stretches for thing in stretch.things}
    columns = {name: column for column, name in enumerate(things)}
    poses = np.full((ticks, len(things), _POSE), np.nan, np.float32)
    held = np.full(ticks, NOTHING, np.int32)
    for stretch, end in zip(stretches, [*(each.start for each in stretches[1:]), ticks], strict=True):
        during, offset = slice(stretch.start, end), 0
        for thing in stretch.things:
            if thing.kind.is_movable:
                poses[during, columns[thing.id]] = stretch.poses[:, offset : offset + _POSE]
                offset += _POSE
            else:
                poses[during, columns[thing.id]] = (*thing.position, *thing.orientation)
        # NOTHING, being -1, picks the last.
        held[during] = np.array([*(columns[each.id] for each in stretch.things), NOTHING])[
            stretch.held.astype(int)
        ]
    return Track(tuple(things.values()), poses, held)
