"""Chooses what to export, and brings its rows to the data set's rate and units."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from robot.arm.hardware.calibration import ArmCalibration, JointCalibration
from robot.arm.hardware.units import Unit, Units
from robot.arm.so101 import So101
from robot.episodes.episode import FRONT, WRIST, Floats, Summary
from robot.episodes.export.options import Arm, BadRequestError, ExportError, Options
from robot.episodes.folder import EpisodeError, episode_ids, is_starred, read_episode, read_summary
from robot.phrase import Phrase

CAMERAS = (FRONT, WRIST)


@dataclass(frozen=True)
class Clip:
    """A whole task or one skill, which becomes one of the data set's episodes."""

    folder: Path
    task: str
    skill: str | None
    is_success: bool
    is_simulated: bool
    calibration: ArmCalibration | None
    cameras: tuple[str, ...]  # those of which there can be video
    start: int  # tick
    stride: float  # ticks from one frame to the next
    length: int  # frames

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def ticks(self) -> NDArray[np.float64]:
        """The moment of each frame, which may lie between two ticks."""
        return self.start + self.stride * np.arange(self.length, dtype=np.float64)

    def damage(self) -> EpisodeError:
        return _damaged(self.folder)


@dataclass
class Selection:
    clips: list[Clip] = field(default_factory=list)
    cameras: tuple[str, ...] = ()  # those that every clip has
    skipped: dict[str, Phrase] = field(default_factory=dict)  # why, by the episode's id
    notes: list[Phrase] = field(default_factory=list)


def select(root: Path, options: Options) -> Selection:
    """The oldest first. Raises ExportError."""
    selection = Selection()
    for name in _chosen_ids(root, options.ids):
        try:
            if not options.starred_only or is_starred(root / name):
                selection.clips += list(_clips_of(root / name, options))
        except EpisodeError as error:
            selection.skipped[name] = error.reason
    if options.video and selection.clips:
        _settle_cameras(selection)
    return selection


def rows_of(clip: Clip, unit: Unit) -> Floats:
    """The action and then the state, each with a row for each frame. Raises EpisodeError."""
    episode, units = read_episode(clip.folder), Units(unit, clip.calibration)
    radians = np.array([_resampled(episode.action, clip), _resampled(episode.state, clip)])
    if not np.isfinite(radians).all():
        raise clip.damage()
    return units.to_lerobot(radians).astype(np.float32)


def _resampled(rows: Floats, clip: Clip) -> NDArray[np.float64]:
    """Taking the nearest tick instead would make an even motion stutter."""
    return np.column_stack([np.interp(clip.ticks, np.arange(len(rows)), joint) for joint in rows.T])


def _chosen_ids(root: Path, wanted: Sequence[str]) -> list[str]:
    try:
        ids = episode_ids(root)
    except OSError as error:
        raise ExportError(Phrase("export.error.unreadable", folder=root, cause=error.strerror)) from error
    if not ids:
        raise ExportError(Phrase("export.error.none_recorded"))
    chosen, known = set(), set(ids)
    for text in wanted:
        found = [text] if text in known else [each for each in ids if text and _is_called(each, text)]
        if not found:
            raise BadRequestError(Phrase("export.error.unknown", id=text))
        chosen.update(found)
    return sorted(chosen) if wanted else ids


def _is_called(episode_id: str, text: str) -> bool:
    return episode_id.startswith(text) or episode_id.endswith(text)


def _clips_of(folder: Path, options: Options) -> Iterator[Clip]:
    summary = read_summary(folder)
    if options.arm not in (Arm.ANY, Arm.SIMULATED if summary.is_simulated else Arm.REAL):
        return
    if summary.joint_names != So101.joint_names:
        raise EpisodeError(Phrase("export.skip.other_arm", id=summary.id))
    pieces: list[tuple[str, str | None, bool, int, int]] = (
        [(span.label, span.skill, span.went_well, span.start, span.end) for span in summary.skills]
        if options.by_skill
        else [(summary.sentence, None, summary.is_success, 0, summary.ticks)]
    )
    for task, skill, is_success, start, end in pieces:
        if not 0 <= start < end <= summary.ticks:
            raise _damaged(folder)
        if is_success or not options.successes_only:
            yield Clip(
                folder,
                task=task.strip() or skill or summary.origin,
                skill=skill,
                is_success=is_success,
                is_simulated=summary.is_simulated,
                calibration=_calibration_of(summary, folder),
                cameras=tuple(name for name in CAMERAS if summary.is_simulated or name in summary.cameras),
                start=start,
                stride=summary.rate / options.rate,
                length=(end - 1 - start) * options.rate // summary.rate + 1,
            )


def _calibration_of(summary: Summary, folder: Path) -> ArmCalibration | None:
    if summary.calibration is None:
        return None
    joints = tuple(JointCalibration(**asdict(each)) for each in summary.calibration)
    if len(joints) != len(summary.joint_names) or any(joint.span <= 0 for joint in joints):
        raise _damaged(folder)
    return ArmCalibration(joints)


def _settle_cameras(selection: Selection) -> None:
    """Every episode of a data set has the same cameras, and no picture of a real desk is made up."""
    filmed = [clip for clip in selection.clips if clip.cameras]
    if not filmed:
        selection.notes.append(Phrase("export.note.no_video"))
        return
    shared = tuple(name for name in CAMERAS if all(name in clip.cameras for clip in filmed))
    selection.cameras = shared or (FRONT,)
    for name in CAMERAS:
        if name not in selection.cameras:
            selection.notes.append(Phrase("export.note.camera_missing", camera=camera_phrase(name)))
    for clip in selection.clips:
        if selection.cameras[0] not in clip.cameras:
            selection.skipped[clip.id] = Phrase("export.skip.no_video", id=clip.id)
    selection.clips = [clip for clip in selection.clips if clip.id not in selection.skipped]


def camera_phrase(name: str) -> Phrase:
    return Phrase(f"export.camera.{name}")


def _damaged(folder: Path) -> EpisodeError:
    return EpisodeError(Phrase("episodes.damaged", id=folder.name))
