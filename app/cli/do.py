"""`deskhand do`: one conversation on a private desk, on virtual time."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from app.cli.shared import open_database, print_json, read_scene, read_settings, sentence, writing_to
from app.core.assembly import choose_models, headless_companion, record_episodes
from app.core.turn import Turn
from app.storage.database import Database
from robot.arm.local import LocalArm
from robot.episodes.episode import Source
from robot.phrase import Phrase
from robot.tasks.outcome import Status


def run_turns(
    texts: Sequence[str],
    scene: str | None,
    seed: int,
    *,
    plan_only: bool,
    approve: bool,
    by_camera: bool,
    replay_out: Path | None,
    as_json: bool,
) -> list[Turn]:
    settings = read_settings()
    arm = LocalArm(read_scene(scene or settings.desk.scene, seed), settings.arm.speed)
    if replay_out is not None:
        arm.simulation.start_recording()

    async def converse(database: Database) -> list[Turn]:
        companion = headless_companion(arm, database, by_camera=by_camera)
        choose_models(companion, settings)
        record_episodes(companion, settings, Source.DO)
        companion.episodes.on_complaint = _warn
        companion.watch.configure(settings)  # what is excluded stays hidden from a question
        turns = [await companion.say(text, plan_only=plan_only, approve=approve) for text in texts]
        await companion.close(park_arm=False)
        if problem := companion.learning.problem:
            click.echo(f"deskhand: {sentence(problem)}", err=True)
        return turns

    with open_database(is_needed=False) as database:
        turns = asyncio.run(converse(database))
    if replay_out is not None:
        with writing_to(replay_out):
            arm.simulation.save_replay(replay_out)
    if as_json:
        print_json({"turns": [asdict(turn) for turn in turns]})
    else:
        for turn in turns:
            _print(turn)
    return turns


def _warn(phrase: Phrase) -> None:
    click.echo(f"deskhand: {sentence(phrase)}", err=True)


def _print(turn: Turn) -> None:
    click.echo(f"> {turn.text}\n[{turn.status}] {turn.reply}")
    if turn.status is Status.PLANNED:
        for number, step in enumerate(turn.steps, 1):
            click.echo(f"  {number}. {step.label} (L{step.level})")
