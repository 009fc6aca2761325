"""Options, inputs and outputs that several subcommands have in common."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from robot.phrase import Phrase

if TYPE_CHECKING:
    from app.storage.database import Database
    from app.storage.settings import Settings
    from robot.world.things import Thing

NOT_FULFILLED = 1
BAD_INPUT = 2
_SHORTEST_PREFIX = 4  # characters of an id

_Entry = TypeVar("_Entry")

scene_option = click.option("--scene", metavar="FILE|PRESET", help="A scene file, a preset or 'random'.")
perception_option = click.option(
    "--perception",
    type=click.Choice(["truth", "camera"]),
    help="Know the desk from the simulator, or from a camera's pictures alone.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value and nothing else.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2).encode(errors="replace"))


def list_by_default(context: click.Context, listing: click.Command, as_json: bool) -> None:
    """The body of a group that, without a subcommand, runs `listing`."""
    if context.invoked_subcommand is None:
        context.invoke(listing, as_json=as_json)
    elif as_json:
        raise click.UsageError(f"Put --json after '{context.invoked_subcommand}'.")


def called(
    name: str, entries: Sequence[_Entry], *, words_of: Callable[[_Entry], str], id_of: Callable[[_Entry], str]
) -> list[_Entry]:
    """The entries with exactly these words or, if there are none, those whose id starts with them."""
    words = " ".join(name.casefold().split())
    found = [entry for entry in entries if words_of(entry).casefold() == words]
    if not found and len(words) >= _SHORTEST_PREFIX:
        found = [entry for entry in entries if id_of(entry).casefold().startswith(words)]
    return found


def sentence(phrase: Phrase) -> str:
    """In the terminal's language, starting with a capital."""
    from app.core.wording import Wording, terminal_language

    return Wording(terminal_language()).say(phrase)


def worded(phrase: Phrase) -> str:
    """In the terminal's language, with no capital added, as it may begin with a path."""
    from app.core.wording import Wording, terminal_language

    return Wording(terminal_language()).fragment(phrase)


def read_settings() -> Settings:
    from app.storage.paths import settings_path
    from app.storage.settings_file import SettingsError, load_settings

    try:
        return load_settings(settings_path())
    except SettingsError as error:
        raise click.ClickException(worded(error.reason)) from None


def read_scene(source: str, seed: int = 0) -> tuple[Thing, ...]:
    from robot.world.scene import SceneError, load_scene

    try:
        return load_scene(source, seed=seed)
    except SceneError as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def open_database(*, is_needed: bool) -> Iterator[Database]:
    """If the file cannot be used and is not needed, says so and gives a database that keeps nothing."""
    from app.storage.database import Database, StorageError
    from app.storage.paths import database_path

    try:
        database = Database(database_path())
    except StorageError as error:
        if is_needed:
            raise click.ClickException(worded(error.reason)) from None
        click.echo(f"deskhand: {worded(Phrase('storage.unsaved', error=error))}", err=True)
        database = Database.in_memory()
    try:
        with closing(database):
            yield database
    except StorageError as error:
        raise click.ClickException(worded(error.reason)) from None


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Makes the folder, and turns a failure to write in it into a one-line error."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise click.ClickException(f"cannot write to {folder}: {error.strerror}.") from None
