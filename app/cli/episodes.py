"""`deskhand episodes`: the recorded runs of the arm."""

from __future__ import annotations

import secrets
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from app.cli.episodes_export import export
from app.cli.printing import printable
from app.cli.reports import jobs_option
from app.cli.shared import json_option, list_by_default, print_json, read_settings
from app.cli.trace import limit_option

if TYPE_CHECKING:
    from app.core.wording import Wording
    from app.storage.episodes import EpisodeStore
    from robot.episodes.episode import Summary

_INTERRUPTED = 130

ids_argument = click.argument("names", metavar="ID...", nargs=-1, required=True)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def episodes(context: click.Context, as_json: bool) -> None:
    """The recorded runs of the arm. The start or the end of an ID is enough."""
    if context.invoked_subcommand in ("show", "export"):
        with suppress(click.ClickException), _opened() as (store, _):
            store.recover()  # so that what a crash cut short is there too
    list_by_default(context, list_episodes, as_json)


episodes.add_command(export)


@contextmanager
def _opened() -> Iterator[tuple[EpisodeStore, Wording]]:
    from app.core.wording import Wording, terminal_language
    from app.storage.episodes import EpisodeStore
    from app.storage.paths import episodes_folder
    from robot.episodes.folder import EpisodeError

    wording = Wording(terminal_language())
    try:
        with closing(EpisodeStore(episodes_folder())) as store:
            yield store, wording
    except EpisodeError as error:
        raise click.ClickException(printable(wording.say(error.reason))) from None


def _echo(*cells: object) -> None:
    click.echo(printable("  ".join(" ".join(str(cell).splitlines()) for cell in cells).rstrip()))


def _check_choice(option: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise click.UsageError(f"{option} cannot be {value!r}. Choose from {', '.join(choices)}.")


@episodes.command("list")
@click.argument("words", nargs=-1)
@click.option("--outcome", help="Only those that ended so, such as done or failed.")
@click.option("--origin", help="Only those from there, such as person, duty or collect.")
@click.option("--starred", is_flag=True, help="Only those with a star.")
@limit_option
@json_option
def list_episodes(
    outcome: str | None,
    origin: str | None,
    starred: bool,
    limit: int,
    as_json: bool,
    words: tuple[str, ...] = (),
) -> None:
    """The newest first. With WORDS, only those whose sentence has them all."""
    from app.core.episodes.words import ORIGINS, size_in_words
    from app.storage.episode_index import Filter
    from robot.episodes.episode import Outcome

    _check_choice("--outcome", outcome, tuple(Outcome))
    _check_choice("--origin", origin, ORIGINS)
    quota = read_settings().episodes.quota
    with _opened() as (store, wording):
        wanted = Filter(" ".join(words or ()), Outcome(outcome) if outcome else None, origin, starred)
        listing = store.find(wanted, limit)
    if listing.problems:
        why = wording.say(listing.problems[-1])
        warning = wording.text("ui.episodes.left_out", count=len(listing.problems), why=why)
        click.echo(f"deskhand: {warning}", err=True)
    entries, usage = listing.entries, listing.usage
    if as_json:
        rows = [{**asdict(each), "started_at": each.started_at.isoformat()} for each in entries]
        print_json({"episodes": rows, "matching": listing.matching, **asdict(usage), "quota": quota})
        return
    for each in entries:
        facts = f"{each.outcome:9}  {each.origin:13}  {each.seconds:5.1f} s"
        _echo(each.id, "*" if each.is_starred else " ", facts, each.sentence)
    if not entries:
        _echo(wording.text("episodes.cli.none"))
    elif listing.matching > len(entries):
        _echo(wording.text("episodes.cli.more", count=listing.matching - len(entries)))
    sizes = {"used": size_in_words(usage.size), "quota": size_in_words(quota)}
    _echo(wording.text("ui.episodes.usage", count=usage.count, **sizes))


@episodes.command()
@click.argument("name", metavar="ID")
@json_option
def show(name: str, as_json: bool) -> None:
    """One episode, with its skills and safety events."""
    from pydantic_core import to_jsonable_python

    from app.core.episodes.words import event_in_words, origin_in_words
    from robot.episodes.folder import is_starred, read_episode

    with _opened() as (store, wording):
        episode = read_episode(store.folder_of(name))
    summary, has_star = episode.summary, is_starred(episode.folder)
    if as_json:
        more = {"seconds": summary.seconds, "is_starred": has_star, "folder": str(episode.folder)}
        print_json(
            to_jsonable_python(summary) | more | {"things": to_jsonable_python(episode.observed.things)}
        )
        return
    _echo(summary.id, "*" if has_star else " ", summary.sentence)
    facts = (
        wording.text(f"ui.episodes.outcome.{summary.outcome}"),
        origin_in_words(summary.origin, wording),
        wording.text("episodes.cli.simulated" if summary.is_simulated else "ui.episodes.real"),
        f"{summary.started_at.astimezone():%Y-%m-%d %H:%M:%S}",
        wording.text("ui.episodes.seconds", number=summary.seconds),
        *summary.cameras,
    )
    _echo(" · ".join(facts))
    marks = [(event.tick, "!", event_in_words(event, wording)) for event in summary.events]
    marks += [(span.start, "✓" if span.went_well else "✗", span.label) for span in summary.skills]
    for tick, sign, text in sorted(marks, key=lambda mark: mark[0]):
        _echo(f"{tick / summary.rate:7.2f} s", sign, text)
    for line in filter(None, (summary.reply, episode.folder)):
        _echo(line)


@episodes.command()
@ids_argument
@click.option("--off", is_flag=True, help="Take the star off.")
def star(names: tuple[str, ...], off: bool) -> None:
    """Keep episodes from ever being deleted to make room."""
    with _opened() as (store, wording):
        for folder in [store.folder_of(name) for name in names]:
            store.star(folder.name, not off)
            _echo(wording.text("episodes.cli.unstarred" if off else "episodes.cli.starred", id=folder.name))


@episodes.command()
@ids_argument
def delete(names: tuple[str, ...]) -> None:
    """Delete episodes for good, starred or not. If any ID is unknown, none is deleted."""
    with _opened() as (store, wording):
        for folder in dict.fromkeys([store.folder_of(name) for name in names]):
            store.delete(folder.name)
            _echo(wording.text("episodes.cli.deleted", id=folder.name))


@episodes.command()
@click.option("-n", "--count", type=click.IntRange(1, 10_000_000), default=50, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), help="The first seed. By default, a new one each time.")
@jobs_option
@json_option
def collect(count: int, seed: int | None, jobs: int, as_json: bool) -> int:
    """Record demonstrations on random simulated desks. Ctrl+C keeps those that are whole."""
    from app.core.episodes import collecting

    quota_mb, first = read_settings().episodes.quota_mb, secrets.randbits(40) if seed is None else seed
    made: list[Summary] = []
    is_interrupted = False
    with _opened() as (store, wording):
        before, label = store.find(limit=1).usage.count, wording.text("episodes.cli.collecting")
        with click.progressbar(length=count, label=label, show_pos=True, file=sys.stderr) as bar:

            def note(summary: Summary) -> None:
                made.append(summary)
                bar.update(1)

            try:
                collecting.collect(store.root, range(first, first + count), quota_mb, min(jobs, count), note)
            except KeyboardInterrupt:
                is_interrupted = True
        pruned = max(before + len(made) - store.find(limit=1).usage.count, 0)
    done, seconds = sum(each.is_success for each in made), round(sum(each.seconds for each in made), 2)
    if as_json:
        ids = sorted(each.id for each in made)
        print_json({"ids": ids, "done": done, "seconds": seconds, "seed": first, "pruned": pruned})
    else:
        if is_interrupted:
            _echo(wording.text("episodes.cli.interrupted"))
        _echo(wording.text("episodes.cli.collected", count=len(made), done=done, minutes=seconds / 60))
        if pruned:
            _echo(wording.text("episodes.cli.pruned", count=pruned))
    return _INTERRUPTED if is_interrupted else 0
