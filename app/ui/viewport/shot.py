"""What passes between a view and its drawing process."""

from __future__ import annotations

from dataclasses import dataclass

from app.ui.viewport.orbit import Orbit
from robot.phrase import Phrase
from robot.world.desk import Desk, Joints
from robot.world.things import Point, Thing


@dataclass(frozen=True)
class Look:
    dark: bool = False
    shadows: bool = True
    skin_folder: str = ""  # empty for the built-in body


@dataclass(frozen=True)
class Shot:
    """Everything that decides a picture: equal shots need no redrawing."""

    desk: Desk
    orbit: Orbit
    size: tuple[int, int]  # device pixels
    look: Look
    selected: str | None = None
    path: tuple[Point, ...] = ()  # of the fingertips
    ghosts: tuple[Thing, ...] = ()  # where things will end up
    ghost_joints: Joints = ()  # where the arm will, if it is not there
    crisp: bool = False  # worth the time to antialias


@dataclass(frozen=True)
class Picture:
    """It may be smaller than its shot asked for, to keep motion smooth."""

    pixels: bytes  # QImage.Format_RGB32, top row first
    width: int
    height: int
    problem: Phrase | None = None  # why the built-in body is drawn in place of the skin
