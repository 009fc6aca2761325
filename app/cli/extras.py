"""`deskhand extras`: list, install and remove the optional parts."""

from __future__ import annotations

from collections.abc import Coroutine
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, list_by_default, print_json, sentence

if TYPE_CHECKING:
    from app.extras.environment import Environment

name_argument = click.argument("name", metavar="PART")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def extras(context: click.Context, as_json: bool) -> None:
    """Show, install or remove the optional parts."""
    list_by_default(context, list_extras, as_json)


@extras.command("list")
@json_option
def list_extras(as_json: bool) -> None:
    """Every optional part, and whether it is installed."""
    from app.extras.catalogue import EXTRAS
    from app.extras.environment import Environment
    from robot.phrase import Phrase

    presences = {extra: Environment(extra).presence() for extra in EXTRAS.values()}
    if as_json:
        rows = [
            {"name": extra.name, "state": presence, "requirements": extra.requirements}
            for extra, presence in presences.items()
        ]
        print_json({"extras": rows})
        return
    for extra, presence in presences.items():
        click.echo(
            f"{extra.name}: {sentence(Phrase(f'extras.presence.{presence}'))}\n  {sentence(extra.purpose)}"
        )


@extras.command()
@name_argument
def install(name: str) -> int:
    """Download PART into an environment of its own. Ctrl+C leaves nothing behind."""
    environment = _environment(name)
    return _carry_out(
        environment, environment.install(lambda step: click.echo(sentence(step.phrase), err=True))
    )


@extras.command()
@name_argument
def remove(name: str) -> int:
    """Delete the environment that Deskhand made for PART."""
    environment = _environment(name)
    return _carry_out(environment, environment.remove())


def _environment(name: str) -> Environment:
    from app.extras.catalogue import EXTRAS
    from app.extras.environment import Environment
    from robot.phrase import Phrase

    if name not in EXTRAS:
        raise click.UsageError(sentence(Phrase("extras.error.unknown", name=name, names=tuple(EXTRAS))))
    return Environment(EXTRAS[name])


def _carry_out(environment: Environment, work: Coroutine[object, object, None]) -> int:
    import asyncio

    from app.extras.catalogue import ExtraError
    from robot.phrase import Phrase

    try:
        asyncio.run(work)
    except ExtraError as error:
        click.echo(f"deskhand: {sentence(error.reason)}", err=True)
        return NOT_FULFILLED
    click.echo(f"{environment.extra.name}: {sentence(Phrase(f'extras.presence.{environment.presence()}'))}")
    return 0
