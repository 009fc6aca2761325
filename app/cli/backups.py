"""`deskhand backups`: list, make and go back to copies of the database."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.shared import json_option, list_by_default, print_json, worded

if TYPE_CHECKING:
    from app.storage.backups import Backup, Backups


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def backups(context: click.Context, as_json: bool) -> None:
    """List, make and go back to backups of the database."""
    list_by_default(context, list_backups, as_json)


@backups.command("list")
@json_option
def list_backups(as_json: bool) -> None:
    """The backups, the newest first."""
    from app.storage.sections.episodes import MEGABYTE
    from robot.phrase import Phrase

    with _opened() as store:
        kept = store.all()
    if as_json:
        print_json({"backups": [_as_json(each) for each in kept]})
        return
    for each in kept:
        kind = Phrase(f"backups.kind.{each.occasion}")
        _tell("row", number=each.number, time=each.time, megabytes=each.size / MEGABYTE, kind=kind)
    if not kept:
        _tell("none_listed")


@backups.command()
def make() -> None:
    """Back the database up now, even while Deskhand runs."""
    from app.storage.backups import Occasion

    with _opened() as store:
        made = store.make(Occasion.MANUAL)
    _tell("made", number=made.number, path=made.path)


@backups.command()
@click.argument("number", type=int, required=False)
def restore(number: int | None) -> None:
    """Set the database aside, and go back to the last backup or to NUMBER."""
    with _opened() as store, _alone():
        chosen = next((each for each in store.all() if number in (None, each.number)), None)
        if chosen is None:
            raise click.ClickException(_words("none" if number is None else "unknown", number=number))
        aside = store.restore(chosen)
    _tell("restored", time=chosen.time)
    _tell_where(aside)


@backups.command("start-empty")
def start_empty() -> None:
    """Set the database aside, and begin a new one."""
    with _opened() as store, _alone():
        aside = store.set_aside()
    _tell("emptied")
    _tell_where(aside)


@contextmanager
def _opened() -> Iterator[Backups]:
    from app.storage.backups import Backups
    from app.storage.errors import StorageError
    from app.storage.paths import database_path

    try:
        yield Backups(database_path())
    except StorageError as error:
        raise click.ClickException(worded(error.reason)) from None


@contextmanager
def _alone() -> Iterator[None]:
    from app.storage.app_lock import AppLock
    from app.storage.paths import data_folder

    lock = AppLock(data_folder())
    if not lock.take():
        raise click.ClickException(_words("in_use"))
    try:
        yield
    finally:
        lock.release()


def _as_json(backup: Backup) -> dict[str, object]:
    return {
        "number": backup.number,
        "occasion": backup.occasion,
        "made_at": backup.made_at.isoformat(timespec="seconds"),
        "bytes": backup.size,
        "path": str(backup.path),
    }


def _words(key: str, **values: object) -> str:
    from robot.phrase import Phrase

    return worded(Phrase(f"backups.{key}", **values))


def _tell(key: str, **values: object) -> None:
    click.echo(_words(key, **values))


def _tell_where(aside: Path | None) -> None:
    if aside is not None:
        _tell("set_aside", path=aside)
