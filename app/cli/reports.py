"""What the `deskhand eval` commands share: options, and how a report is printed and saved."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import click

from app.cli.shared import NOT_FULFILLED, print_json, writing_to

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the report to this folder, as JSON and as Markdown.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(min=1),
    default=os.cpu_count() or 1,
    help="Processes; by default one per core.",
)


class Report(Protocol):
    @property
    def failures(self) -> Sequence[object]: ...

    def as_json(self) -> dict[str, object]: ...

    def as_markdown(self) -> str: ...


def check_writable(out: Path | None) -> None:
    """Before the run, not after it."""
    if out is not None:
        with writing_to(out):
            pass


def publish(name: str, report: Report, out: Path | None, as_json: bool) -> int:
    """Returns the exit status."""
    if as_json:
        print_json(report.as_json())
    else:
        click.echo(report.as_markdown(), nl=False)
    if out is not None:
        with writing_to(out):
            (out / f"{name}.md").write_text(report.as_markdown(), encoding="utf-8")
            text = json.dumps(report.as_json(), ensure_ascii=False, indent=2)
            (out / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    return NOT_FULFILLED if report.failures else 0
