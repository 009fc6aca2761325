"""What the Companion tells its front ends. All text in here is plain and already in its language."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from app.core.origin import Origin
from app.core.trace import Trace
from robot.arm.hardware.status import ArmStatus
from robot.world.desk import Desk
from robot.world.things import Point
from scheduler.checklist.book import ChecklistChanged


class Role(StrEnum):
    USER = "user"  # shown exactly as typed
    ASSISTANT = "assistant"  # may be Markdown
    SIGHT = "sight"  # the same, but it may repeat what a screen or a picture said, so no model is shown it


@dataclass(frozen=True)
class Message:
    conversation: str
    role: Role
    text: str
    sent_at: datetime  # with a time zone
    choices: tuple[str, ...] = ()  # answers to click; saying one answers the question in `text`
    is_unprompted: bool = False  # from a duty; not kept in the history
    has_picture: bool = False  # one went with it, and was not kept


@dataclass(frozen=True)
class Draft:
    """A model's reply so far, as Markdown; empty while it thinks. None once it has ended, well or not."""

    conversation: str
    text: str | None


class Progress(StrEnum):
    """The state of a task or of one of its steps."""

    PLANNING = "planning"
    PENDING = "pending"
    WAITING = "waiting"  # for the user's approval
    RUNNING = "running"
    PAUSED = "paused"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    PREVIEWED = "previewed"


@dataclass(frozen=True)
class StepCard:
    label: str
    progress: Progress


@dataclass(frozen=True)
class TaskCard:
    """Sent again under the same id whenever anything on it changes."""

    id: int
    conversation: str
    title: str
    progress: Progress
    steps: tuple[StepCard, ...] = ()
    origin: Origin = Origin.PERSON


@dataclass(frozen=True)
class Preview:
    """A rehearsal, to be drawn as a ghost or played."""

    frames: tuple[Desk, ...]  # evenly spaced; the last is the end state
    frame_seconds: float
    path: tuple[Point, ...]  # of the fingertips
    moved: frozenset[str]  # ids of the things that it moves
    is_rehearsed: bool = True  # or it shows only the desk as it is, as for a policy


@dataclass(frozen=True)
class PreviewChanged:
    preview: Preview | None


@dataclass(frozen=True)
class Confirmation:
    """A question that the Companion itself answers with no once `seconds` have passed."""

    id: int
    conversation: str
    steps: tuple[str, ...]  # what will happen
    things: tuple[str, ...]  # to what
    reasons: tuple[str, ...]  # why it asks
    seconds: float
    preview: Preview


@dataclass(frozen=True)
class ConfirmationClosed:
    id: int


@dataclass(frozen=True)
class DeskChanged:
    desk: Desk


@dataclass(frozen=True)
class SelectionChanged:
    thing_id: str | None
    name_by: Desk | None = None  # the camera's desk, if tasks go by that and it has the thing


class Activity(StrEnum):
    READY = "ready"
    PLANNING = "planning"
    WAITING = "waiting"
    MOVING = "moving"
    HALTED = "halted"  # latched until Companion.reset()
    LOST = "lost"  # the control process died; Companion.reset() restarts it


@dataclass(frozen=True)
class ActivityChanged:
    activity: Activity
    detail: str = ""  # when halted or lost: what happened and what to do next
    is_blind: bool = False  # the halt is the camera's, and ends when it sees again
    is_limp: bool = False  # the halt is only that a real arm's motors are off, and ends when it is woken


@dataclass(frozen=True)
class RealArmChanged:
    status: ArmStatus | None  # None in simulation


@dataclass(frozen=True)
class Notice:
    """A problem outside any conversation, such as a history that cannot be saved."""

    text: str


@dataclass(frozen=True)
class TraceRecorded:
    trace: Trace


@dataclass(frozen=True)
class DutyCard:
    """Reads back a duty that was just made from a sentence."""

    duty_id: str
    conversation: str


@dataclass(frozen=True)
class DutiesChanged:
    """These were made, changed, run, held or deleted. With no ids, only the gate's use has changed."""

    ids: frozenset[str]


@dataclass(frozen=True)
class WatchingChanged:
    is_watching: bool  # the screen, the camera, the desk, a file or a process
    is_paused: bool
    sees_screen: bool = False  # pictures of it are being taken


Event = (
    Message
    | DutyCard
    | DutiesChanged
    | WatchingChanged
    | ChecklistChanged
    | Draft
    | TraceRecorded
    | TaskCard
    | PreviewChanged
    | Confirmation
    | ConfirmationClosed
    | DeskChanged
    | SelectionChanged
    | ActivityChanged
    | RealArmChanged
    | Notice
)
