"""All that a panel shows of manual control, as one frozen value."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from robot.phrase import Phrase


class Running(StrEnum):
    """What manual control has the arm for. Each is worded by the key `by_hand.running.<value>`."""

    JOG = "jog"
    POSE = "pose"
    REPLAY = "replay"
    ALIGNING = "aligning"  # on the way to the leader's pose
    FOLLOWING = "following"


@dataclass(frozen=True)
class LeaderState:
    port: str
    gap: float  # rad between leader and follower, at the joint where it is widest
    error_rate: float  # the share of recent replies that were corrupt or missing
    has_torque: bool  # the leader is stiff; Deskhand never makes it so
    held_back: Phrase | None = None  # why the follower is not where the leader is


@dataclass(frozen=True)
class RecordingSummary:
    name: str
    seconds: float


@dataclass(frozen=True)
class ManualState:
    running: Running | None = None
    name: str = ""  # of the pose or recording that is running; the user's text
    recording_seconds: float | None = None  # None unless a recording is under way, or waits to be saved
    leader: LeaderState | None = None  # during teleoperation
    offers_alignment: bool = False  # teleoperation was just refused, and `align=True` would get round that
    poses: tuple[str, ...] = ()  # in alphabetical order, as are the recordings
    recordings: tuple[RecordingSummary, ...] = ()
