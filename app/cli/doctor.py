"""`deskhand doctor`: what works on this computer, what does not, and how to fix it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.printing import printable
from app.cli.shared import NOT_FULFILLED, json_option, print_json, read_settings

if TYPE_CHECKING:
    from app.core.wording import Wording
    from app.doctor.findings import Report


@click.command()
@click.option("--passive", is_flag=True, help="Open no camera, microphone or port, and call no model.")
@click.option(
    "--bundle",
    type=click.Path(path_type=Path),
    help="Also save a support bundle, without secrets: into this folder, or as this .zip file.",
)
@json_option
def doctor(passive: bool, bundle: Path | None, as_json: bool) -> int:
    """Check graphics, screen capture, camera, microphone, serial port, model and storage."""
    import asyncio

    from app.core.wording import Wording, terminal_language
    from app.doctor import findings
    from app.doctor.bundle import BundleError, bundle_in, save_bundle
    from app.doctor.checkup import Checkup
    from app.storage.settings import Settings

    if bundle is not None and bundle.is_dir():
        bundle = bundle_in(bundle)
    if bundle is not None and bundle.suffix.lower() != ".zip":
        raise click.UsageError(f"--bundle needs a folder that exists or a .zip file's name, not '{bundle}'.")
    try:
        settings = read_settings()
    except click.ClickException:  # the check of the storage says why
        settings = Settings()
    wording = Wording(terminal_language())
    checkup = Checkup(settings, is_passive=passive)
    if checkup.warning:
        click.echo(printable(wording.say(checkup.warning)), err=True)
    report = asyncio.run(checkup.run())
    if not as_json:
        _print(report, wording)
    try:
        if bundle:
            asyncio.run(save_bundle(bundle, report, settings))
    except BundleError as error:
        raise click.ClickException(wording.say(error.reason)) from None
    if as_json:
        print_json(findings.as_json(report, wording) | {"bundle": str(bundle) if bundle else None})
    elif bundle:
        click.echo(wording.text("doctor.bundle.saved", path=bundle))
    return NOT_FULFILLED if findings.troubled(report) else 0


def _print(report: Report, wording: Wording) -> None:
    from app.doctor.findings import summary
    from robot.phrase import Phrase

    for check, findings in report.items():
        click.echo(wording.text(f"doctor.name.{check}"))
        for finding in findings:
            status = wording.say(Phrase(f"doctor.status.{finding.status}"))
            click.echo(printable(f"  [{status}] {wording.say(finding.what)}"))
            if finding.fix:
                click.echo(printable(f"    {wording.say(finding.fix)}"))
    click.echo(f"\n{wording.say(summary(report))}")
