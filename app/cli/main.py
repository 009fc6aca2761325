"""The `deskhand` command. Each subcommand imports what it needs when it runs, so `--help` is instant."""

from __future__ import annotations

import io
import os
import sys
from pathlib import Path

import click

from app.cli.arm import arm
from app.cli.backups import backups
from app.cli.checklist import checklist
from app.cli.doctor import doctor
from app.cli.duties import duties
from app.cli.episodes import episodes
from app.cli.evaluate import evaluate
from app.cli.extras import extras
from app.cli.learn import learn
from app.cli.mcp import mcp
from app.cli.policy import policy
from app.cli.redis import redis_password
from app.cli.remote import COMMANDS as REMOTE_COMMANDS
from app.cli.shared import BAD_INPUT, NOT_FULFILLED, json_option, perception_option, scene_option
from app.cli.trace import trace
from app.cli.watch import watch

_INTERRUPTED = 130


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="deskhand", prog_name="deskhand")
@scene_option
@click.option("--ball", is_flag=True, help="Start as the floating ball, as at login.")
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="Keep all settings and data in this folder, as DESKHAND_HOME does.",
)
@click.pass_context
def deskhand(context: click.Context, scene: str | None, ball: bool, home: Path | None) -> int:
    """A desktop companion with a hand. With no command, opens the window."""
    from app.storage.logs import start_logging
    from app.storage.paths import HOME_VARIABLE

    if home is not None:
        os.environ[HOME_VARIABLE] = str(home.expanduser().absolute())
    start_logging()
    if context.invoked_subcommand is not None:
        if scene is not None:
            raise click.UsageError(f"Put --scene after '{context.invoked_subcommand}'.")
        if ball:
            raise click.UsageError(f"--ball is for the window, not for '{context.invoked_subcommand}'.")
        return 0

    from app.ui.display import display_problem

    if problem := display_problem():
        from app.cli.chat import run_chat

        return run_chat(scene, instead_of_window=problem)

    from app.cli.shared import read_scene
    from app.ui.launch import run_window

    if scene is not None:
        read_scene(scene)
    return run_window(scene, as_ball=ball)


@deskhand.command()
@scene_option
@perception_option
def chat(scene: str | None, perception: str | None) -> int:
    """Hold the window's conversation in the terminal."""
    from app.cli.chat import run_chat

    return run_chat(scene, perception)


@deskhand.command()
@scene_option
def serve(scene: str | None) -> int:
    """Run the whole app with no window, until Ctrl+C."""
    from app.cli.serve import run_server

    return run_server(scene)


@deskhand.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@scene_option
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Chooses the desk of --scene random.")
@click.option("--plan-only", is_flag=True, help="Plan and rehearse, but move nothing.")
@click.option("--yes", is_flag=True, help="Approve whatever would be asked first. Refusals stand.")
@perception_option
@click.option(
    "--replay-out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the model and the motor commands to this folder.",
)
@json_option
def do(
    texts: tuple[str, ...],
    scene: str | None,
    seed: int,
    plan_only: bool,
    yes: bool,
    perception: str | None,
    replay_out: Path | None,
    as_json: bool,
) -> int:
    """Say each TEXT in turn on a private simulated desk, as fast as it can run."""
    from app.cli.do import run_turns

    turns = run_turns(
        texts,
        scene,
        seed,
        plan_only=plan_only,
        approve=yes,
        by_camera=perception == "camera",
        replay_out=replay_out,
        as_json=as_json,
    )
    return 0 if turns[-1].status.is_fulfilled else NOT_FULFILLED


deskhand.add_command(arm)
deskhand.add_command(backups)
deskhand.add_command(checklist)
deskhand.add_command(doctor)
deskhand.add_command(duties)
deskhand.add_command(episodes)
deskhand.add_command(evaluate)
deskhand.add_command(extras)
deskhand.add_command(learn)
deskhand.add_command(mcp)
deskhand.add_command(policy)
deskhand.add_command(redis_password)
deskhand.add_command(trace)
deskhand.add_command(watch)
for command in REMOTE_COMMANDS:
    deskhand.add_command(command)


def main() -> int:
    # Whatever draws opens its own context, and our matrices are too small to gain from threads.
    os.environ["MUJOCO_GL"] = "disable"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", encoding=None if stream.isatty() else "utf-8")
    try:
        return int(deskhand.main(prog_name="deskhand", standalone_mode=False) or 0)
    except click.ClickException as error:
        click.echo(f"deskhand: {' '.join(error.format_message().split())}", err=True)
        return BAD_INPUT
    except click.Abort:
        return _INTERRUPTED
