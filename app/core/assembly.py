"""Puts a Companion together for real time or for virtual time."""

from __future__ import annotations

from collections.abc import Sequence

from app.core.clock import SystemClock, VirtualClock
from app.core.companion import Companion
from app.core.tuning import tune_process
from app.providers.profiles import chat_model, vision_model
from app.storage.database import Database
from app.storage.episodes import EpisodeStore
from app.storage.paths import episodes_folder
from app.storage.settings import Settings
from robot.arm.local import LocalArm
from robot.arm.motion import TICK
from robot.arm.process.client import ProcessArm
from robot.episodes.episode import Source
from robot.world.things import Thing


def choose_models(companion: Companion, settings: Settings) -> None:
    companion.set_model(chat_model(settings))
    companion.watch.set_vision_model(vision_model(settings))


def record_episodes(companion: Companion, settings: Settings, source: Source | None = None) -> None:
    """Into the user's own folder, if the settings say so. The Companion must be closed in the end."""
    companion.episodes.record_into(EpisodeStore(episodes_folder()), settings.episodes, source)


def live_companion(things: Sequence[Thing], settings: Settings, database: Database | None) -> Companion:
    """In real time, with the control loop in a process of its own."""
    tune_process()
    companion = Companion(ProcessArm(things, settings.arm.speed), SystemClock(), database)
    choose_models(companion, settings)
    record_episodes(companion, settings)
    companion.configure(settings)
    return companion


def headless_companion(
    arm: LocalArm, database: Database | None = None, *, by_camera: bool = False
) -> Companion:
    """On a private desk, with a clock that skips ahead as the arm's physics is stepped."""
    clock = VirtualClock(beneath=SystemClock())
    arm.after_tick.append(lambda: clock.advance(TICK))
    companion = Companion(arm, clock, database, is_private=True)
    companion.eyes.by_camera = by_camera
    return companion
