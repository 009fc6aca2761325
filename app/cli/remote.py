"""The commands that reach the running app. They load neither physics nor translations, so Stop is quick."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, NoReturn

import click

from app.cli.printing import printable
from app.cli.shared import NOT_FULFILLED, json_option, print_json, sentence

if TYPE_CHECKING:
    from app.gateways.local.client import Client
    from app.gateways.local.protocol import Json

FULFILLED = ("done", "answered", "skipped", "planned", "scheduled")  # as in Status, which is slow to load


@click.command()
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option("--plan-only", is_flag=True, help="Plan and rehearse, but move nothing.")
@click.option("--no-wait", is_flag=True, help="Return as soon as the command is queued.")
@click.option("--id", "command_id", metavar="ID", help="A second command with this id is not run.")
@json_option
def send(
    words: tuple[str, ...], plan_only: bool, no_wait: bool, command_id: str | None, as_json: bool
) -> int:
    """Say TEXT to the running app, and wait for the outcome. Ctrl+C cancels it."""
    command = {"text": " ".join(words), "plan_only": plan_only, "id": command_id}
    return _show(_ask(lambda app: app.send(command, wait=not no_wait), as_json), as_json)


@click.command()
@json_option
def stop(as_json: bool) -> int:
    """Brake the running app's arm, and end every task."""
    return _steer("stop", as_json)


@click.command()
@json_option
def pause(as_json: bool) -> int:
    """Bring the running app's tasks to rest."""
    return _steer("pause", as_json)


@click.command()
@json_option
def resume(as_json: bool) -> int:
    """Let the running app's paused tasks go on."""
    return _steer("resume", as_json)


@click.command()
@click.option("--all", "everything", is_flag=True, help="Every task, and every command that waits.")
@json_option
def cancel(everything: bool, as_json: bool) -> int:
    """End the running app's current task."""
    return _steer("cancel_all" if everything else "cancel", as_json)


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show what the running app is doing, and how its gateways stand."""
    state = _ask(lambda app: app.status(), as_json)
    if as_json:
        print_json(state)
    else:
        click.echo(printable(state["summary"]))


COMMANDS = (send, stop, pause, resume, cancel, status)


def nudge_app() -> None:
    """Have the running app, if there is one, take in a change to the database now."""
    import asyncio

    from app.gateways.local.client import ChannelError, Client, RefusedError

    with contextlib.suppress(ChannelError, RefusedError):
        asyncio.run(Client().refresh())


def _steer(control: str, as_json: bool) -> int:
    return _show(_ask(lambda app: app.control(control), as_json), as_json)


def _ask(call: Callable[[Client], Coroutine[object, object, Json]], as_json: bool) -> Json:
    import asyncio

    from app.gateways.local.client import ChannelError, Client, NoAppError, RefusedError

    try:
        return asyncio.run(call(Client()))  # which turns Ctrl+C into a cancellation of the call
    except RefusedError as error:
        if error.code in ("invalid", "clash"):
            raise click.ClickException(error.message) from None
        _fail(error.code, error.message, as_json)
    except ChannelError as error:
        code = "not_running" if isinstance(error, NoAppError) else "no_answer"
        _fail(code, sentence(error.reason), as_json)


def _fail(code: str, message: str, as_json: bool) -> NoReturn:
    if as_json:
        print_json({"error": {"code": code, "message": message}})
    else:
        click.echo(f"deskhand: {message}", err=True)
    raise click.exceptions.Exit(NOT_FULFILLED)


def _show(receipt: Json, as_json: bool) -> int:
    outcome = receipt.get("status")
    if as_json:
        print_json(receipt)
    elif outcome is None:
        click.echo(f"[{receipt['stage']}] {receipt['id']}")
    else:
        click.echo(printable(f"[{outcome}] {receipt['reply']}"))
        for number, step in enumerate(receipt["steps"] if outcome == "planned" else (), 1):
            click.echo(printable(f"  {number}. {step['label']} (L{step['level']})"))
    return 0 if outcome is None or outcome in FULFILLED else NOT_FULFILLED
