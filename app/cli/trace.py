"""`deskhand trace`: what past tasks did, and how long each part took."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, open_database, print_json

if TYPE_CHECKING:
    from app.core.trace import Trace

_ROW_ID = click.IntRange(1, 2**63 - 1)
limit_option = click.option(
    "-n", "--limit", type=_ROW_ID, default=20, show_default=True, help="The newest N."
)


@click.group(no_args_is_help=False)
def trace() -> None:
    """Look at what past tasks did."""


def _recent(limit: int) -> list[Trace]:
    from app.storage.traces import TraceStore

    with open_database(is_needed=True) as database:
        return TraceStore(database).recent(limit)


def _one(trace_id: int | None) -> Trace:
    from app.storage.traces import TraceStore

    with open_database(is_needed=True) as database:
        store = TraceStore(database)
        found = store.get(trace_id) if trace_id else next(iter(store.recent(1)), None)
    if found is None:
        missing = f"There is no trace {trace_id}." if trace_id else "There are no traces yet."
        raise click.ClickException(f"{missing} 'deskhand trace list' shows those that are kept.")
    return found


@trace.command("list")
@limit_option
@json_option
def list_traces(limit: int, as_json: bool) -> None:
    """The newest tasks."""
    from app.cli import trace_views

    traces = _recent(limit)
    if as_json:
        print_json({"traces": [trace_views.heading(each) for each in traces]})
    else:
        click.echo("\n".join(map(trace_views.line, traces)) or "There are no traces yet.")


@trace.command()
@click.argument("trace_id", metavar="[ID]", type=_ROW_ID, required=False)
@json_option
def show(trace_id: int | None, as_json: bool) -> None:
    """One task's timeline; the newest if no ID is given."""
    from app.cli import trace_views
    from app.storage import traces

    found = _one(trace_id)
    if as_json:
        print_json(traces.as_json(found))
    else:
        click.echo(trace_views.timeline(found))


@trace.command()
@click.option("-n", "--limit", type=_ROW_ID, default=200, show_default=True, help="The newest N.")
@json_option
def summary(limit: int, as_json: bool) -> None:
    """Outcomes and typical timings."""
    from app.cli import trace_views

    totals = trace_views.Summary.of(_recent(limit))
    if as_json:
        print_json(totals.as_json())
    else:
        click.echo(totals.as_text())


@trace.command()
@click.argument("first", type=_ROW_ID)
@click.argument("second", type=_ROW_ID)
@json_option
def compare(first: int, second: int, as_json: bool) -> None:
    """Two tasks side by side."""
    _print_comparison(_one(first), _one(second), as_json)


@trace.command()
@click.argument("trace_id", metavar="[ID]", type=_ROW_ID, required=False)
@click.option("--yes", is_flag=True, help="Approve whatever would be asked first.")
@json_option
def replay(trace_id: int | None, yes: bool, as_json: bool) -> int:
    """Run a task again on a private copy of the desk that it found, and compare the two."""
    import asyncio

    from app.cli.shared import read_settings
    from app.core.assembly import headless_companion
    from app.core.events import TraceRecorded
    from robot.arm.local import LocalArm

    original, settings = _one(trace_id), read_settings()
    recorded: list[Trace] = []

    async def run() -> None:
        with open_database(is_needed=True) as database:
            companion = headless_companion(LocalArm((), settings.arm.speed), database)
            companion.subscribe(
                lambda event: recorded.append(event.trace) if isinstance(event, TraceRecorded) else None
            )
            await companion.replay(original, approve=yes)
            await companion.close(park_arm=False)

    asyncio.run(run())
    _print_comparison(original, recorded[-1], as_json)
    return 0 if recorded[-1].status is original.status else NOT_FULFILLED


def _print_comparison(first: Trace, second: Trace, as_json: bool) -> None:
    from app.cli import trace_views

    if as_json:
        print_json({"traces": [trace_views.figures(first), trace_views.figures(second)]})
    else:
        click.echo(trace_views.comparison(first, second))
