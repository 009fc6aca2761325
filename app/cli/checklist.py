"""`deskhand checklist`: the window's checklist, from a terminal or a script."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.remote import nudge_app
from app.cli.shared import called, json_option, list_by_default, open_database, print_json

if TYPE_CHECKING:
    from datetime import datetime

    from scheduler.checklist.book import Checklist
    from scheduler.checklist.item import Item

_MARKS = {"pending": " ", "done": "x", "dismissed": "-"}

items_argument = click.argument("names", metavar="ITEM...", nargs=-1, required=True)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def checklist(context: click.Context, as_json: bool) -> None:
    """Show or change the checklist. An ITEM is its id, the start of its id, or its exact words."""
    list_by_default(context, list_items, as_json)


@checklist.command("list")
@click.argument("words", nargs=-1)
@click.option(
    "--status",
    type=click.Choice([*_MARKS, "all"], case_sensitive=False),
    default="pending",
    show_default=True,
)
@json_option
def list_items(words: tuple[str, ...], status: str, as_json: bool) -> None:
    """The items, or those that mention all the WORDS."""
    from scheduler.checklist.item import mentioning

    with _opened() as book:
        items = [item for item in mentioning(book.items(), " ".join(words)) if status in ("all", item.status)]
        _warn_of_damage(book)
        _print(items, as_json, damaged=dict(book.damaged))


@checklist.command()
@click.argument("words", metavar="TEXT...", nargs=-1, required=True)
@click.option("--due", metavar="WHEN", default="", help="Such as 'tomorrow at 9' or '2027-03-02 09:00'.")
@click.option(
    "--priority", type=click.Choice(["low", "normal", "high"], case_sensitive=False), default="normal"
)
@click.option("--notes", default="")
@json_option
def add(words: tuple[str, ...], due: str, priority: str, notes: str, as_json: bool) -> None:
    """Add one item, with exactly these words."""
    from scheduler.checklist.entry import read_due
    from scheduler.checklist.item import Item, Priority

    now = _now()
    with _opened() as book:
        item = Item(" ".join(words), now, priority=Priority(priority), notes=notes, due=read_due(due, now))
        _print(book.add(item), as_json)


@checklist.command()
@items_argument
@json_option
def done(names: tuple[str, ...], as_json: bool) -> None:
    """Tick items."""
    _mark(names, "done", as_json)


@checklist.command()
@items_argument
@json_option
def dismiss(names: tuple[str, ...], as_json: bool) -> None:
    """Set items aside without doing them."""
    _mark(names, "dismissed", as_json)


@checklist.command()
@items_argument
@json_option
def reopen(names: tuple[str, ...], as_json: bool) -> None:
    """Put items back among those to do."""
    _mark(names, "pending", as_json)


@checklist.command()
@items_argument
@json_option
def delete(names: tuple[str, ...], as_json: bool) -> None:
    """Delete items for good."""
    with _opened() as book:
        ids = list(dict.fromkeys(name if name in book.damaged else _find(book, name).id for name in names))
        book.delete(*ids)
    if as_json:
        print_json({"deleted": ids})
    else:
        click.echo(_text("checklist.command.deleted", count=len(ids)))


@checklist.command("import")
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@json_option
def import_items(path: Path, as_json: bool) -> None:
    """Add what is new in a JSON file, Deskhand's or NagaAgent's, or in a Markdown list."""
    import asyncio

    from scheduler.checklist.transfer import import_file
    from scheduler.triggers import DutyError

    with _opened() as book:
        try:
            result = asyncio.run(import_file(book, path, _now()))
        except DutyError as error:
            cause = _text(error.key, **error.values)
            raise click.ClickException(_text("checklist.file.not_imported", path=path, cause=cause)) from None
    if as_json:
        _print(result.added, as_json, skipped=result.skipped)
    else:
        click.echo(_text(result.key, added=len(result.added), skipped=result.skipped))


@checklist.command()
@click.argument("path", metavar="[FILE]", type=click.Path(dir_okay=False, path_type=Path), default="-")
@click.option(
    "--format",
    "form",
    type=click.Choice(["json", "markdown"], case_sensitive=False),
    help="By default, Markdown for a .md or .txt file, and otherwise JSON.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@json_option
def export(path: Path, form: str | None, force: bool, as_json: bool) -> None:
    """Write every item to FILE, or to standard output."""
    from app.storage.files import write_atomically
    from scheduler.checklist.transfer import Format, exported

    is_printed = path == Path("-")
    if is_printed and as_json and form == Format.MARKDOWN:
        raise click.UsageError("Give a FILE, or leave out --json or --format markdown.")
    with _opened() as book:
        items = book.items()
        _warn_of_damage(book)
    content = exported(items, Format(form) if form else Format.of(path), _now())
    if is_printed:
        click.echo(content, nl=False)
        return
    try:
        if path.exists() and not force:
            raise click.ClickException(_text("checklist.command.exists", path=path))
        write_atomically(path, content)
    except OSError as error:
        problem = _text("checklist.file.not_exported", path=path, cause=error.strerror)
        raise click.ClickException(problem) from None
    if as_json:
        print_json({"file": str(path), "exported": len(items)})
    else:
        click.echo(_text("checklist.file.exported", path=path))


@contextmanager
def _opened() -> Iterator[Checklist]:
    from app.storage.checklist import ChecklistStore
    from scheduler.checklist.book import Checklist
    from scheduler.triggers import DutyError

    changes: list[object] = []
    with open_database(is_needed=True) as database:
        book = Checklist(ChecklistStore(database), changes.append)
        book.refresh()
        changes.clear()
        try:
            yield book
        except DutyError as error:
            raise click.ClickException(_text(error.key, **error.values)) from None
    if changes:
        nudge_app()


def _warn_of_damage(book: Checklist) -> None:
    if book.damaged:
        click.echo(f"deskhand: {_text('checklist.command.damaged', ids=tuple(book.damaged))}", err=True)


def _find(book: Checklist, name: str) -> Item:
    if (item := book.get(name)) is not None:
        return item
    found = called(name, book.items(), words_of=lambda item: item.content, id_of=lambda item: item.id)
    if len(found) != 1:
        key = "checklist.command.ambiguous" if found else "checklist.command.unknown"
        raise click.ClickException(_text(key, name=name, count=len(found)))
    return found[0]


def _mark(names: Sequence[str], status: str, as_json: bool) -> None:
    from dataclasses import replace

    from scheduler.checklist.item import ItemStatus

    with _opened() as book:
        _print(book.save(*(replace(_find(book, name), status=ItemStatus(status)) for name in names)), as_json)


def _print(items: Sequence[Item], as_json: bool, **more: object) -> None:
    from scheduler.checklist.json_format import as_record

    if as_json:
        print_json({"items": [as_record(item) for item in items], **more})
    else:
        now = _now()
        click.echo("\n".join(_line(item, now) for item in items) or _text("checklist.command.empty"))


def _line(item: Item, now: datetime) -> str:
    facts = []
    if item.due is not None:
        key = "ui.checklist.overdue" if item.is_overdue(now) else "ui.checklist.due_as_typed"
        facts.append(_text(key, when=f"{item.due.astimezone(now.tzinfo):%Y-%m-%d %H:%M}"))
    if item.priority != "normal":
        facts.append(_text(f"ui.checklist.ranked.{item.priority}"))
    if item.author != "user":
        facts.append(_text(f"ui.checklist.by.{item.author}"))
    heading = f"{item.id}  [{_MARKS[item.status]}] "
    notes = "".join(f"\n{' ' * len(heading)}{line}" for line in item.notes.splitlines())
    return heading + item.content + (f"  ({', '.join(facts)})" if facts else "") + notes


def _now() -> datetime:
    from app.core.clock import SystemClock

    clock = SystemClock()
    return clock.now().astimezone(clock.zone())


def _text(key: str, /, **values: object) -> str:
    from app.core.wording import Wording, terminal_language

    return Wording(terminal_language()).text(key, **values)
