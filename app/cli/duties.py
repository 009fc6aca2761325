"""`deskhand duties`: look at the duties and switch them, without running any."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from app.cli.shared import json_option, list_by_default, open_database, print_json, read_settings

if TYPE_CHECKING:
    from app.cli.duty_report import DutyReport

duty_argument = click.argument("name", metavar="DUTY")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def duties(context: click.Context, as_json: bool) -> None:
    """Show or switch the duties. A DUTY is its id, the start of its id, or its exact words."""
    list_by_default(context, list_duties, as_json)


@duties.command("list")
@json_option
def list_duties(as_json: bool) -> None:
    """Every duty, and how it stands."""
    with _opened() as report:
        standings = report.duties.standings()
        if as_json:
            print_json({"duties": [report.as_json(each) for each in standings], "gate": report.gate()})
        else:
            click.echo(report.table(standings) or report.text("duty_view.command.none"))


@duties.command()
@duty_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """One duty, with its history."""
    with _opened() as report:
        standing = report.find(name)
        if as_json:
            print_json({"duty": report.as_json(standing), "history": report.history(standing.duty.id)})
        else:
            click.echo(report.page(standing))


@duties.command()
@duty_argument
@json_option
def pause(name: str, as_json: bool) -> None:
    """Hold a duty. What falls due meanwhile runs once on resuming."""
    _set_state(name, "paused", as_json)


@duties.command()
@duty_argument
@json_option
def resume(name: str, as_json: bool) -> None:
    """Enable a paused or disabled duty."""
    _set_state(name, "enabled", as_json)


@duties.command()
@duty_argument
@json_option
def disable(name: str, as_json: bool) -> None:
    """Switch a duty off. What falls due meanwhile is dropped."""
    _set_state(name, "disabled", as_json)


@duties.command()
@duty_argument
@json_option
def revoke(name: str, as_json: bool) -> None:
    """End an arm duty's standing approval."""
    with _opened() as report:
        duty_id = report.find(name).duty.id
        report.duties.revoke(duty_id)
        _print_changed(report, duty_id, as_json)


@duties.command()
@duty_argument
@json_option
def delete(name: str, as_json: bool) -> None:
    """Delete a duty for good."""
    with _opened() as report:
        standing = report.find(name)
        report.duties.delete(standing.duty.id)
        if as_json:
            print_json({"deleted": report.as_json(standing)})
        else:
            click.echo(report.text("ui.duties.deleted", title=report.title(standing)))


def _set_state(name: str, state: str, as_json: bool) -> None:
    from scheduler.duty import State

    with _opened() as report:
        duty_id = report.find(name).duty.id
        report.duties.set_state(duty_id, State(state))
        _print_changed(report, duty_id, as_json)


def _print_changed(report: DutyReport, duty_id: str, as_json: bool) -> None:
    standing = report.find(duty_id)
    if as_json:
        print_json({"duty": report.as_json(standing)})
    else:
        click.echo(report.line(standing))


@contextmanager
def _opened() -> Iterator[DutyReport]:
    from app.cli.duty_report import DutyReport
    from app.core.assembly import headless_companion
    from app.core.duty_views import DutyWording
    from app.core.wording import Wording, terminal_language
    from app.storage.duties import DutyStore
    from robot.arm.local import LocalArm
    from scheduler.triggers import DutyError

    settings = read_settings()
    with open_database(is_needed=True) as database:
        # The Companion would tell of a damaged duty before anything could listen.
        DutyStore(database, lambda error: click.echo(f"deskhand: {error}", err=True)).load()
        companion = headless_companion(LocalArm(()), database)
        companion.configure(settings)
        report = DutyReport(
            companion.duties, settings, DutyWording(Wording(terminal_language()), companion.clock)
        )
        try:
            yield report
        except DutyError as error:
            raise click.ClickException(report.text(error.key, **error.values)) from None
