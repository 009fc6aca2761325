"""`deskhand watch`: try the screen watcher on saved pictures, ask about one, and see what was sent out."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, open_database, print_json, read_settings

if TYPE_CHECKING:
    from app.core.turn import Turn
    from app.storage.database import Database
    from scheduler.triggers import OnSight


@click.group()
def watch() -> None:
    """Watching the screen. Its rules are listed by 'deskhand duties'."""


@watch.command()
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False)
)
@click.option("--metrics", "as_metrics", is_flag=True, help="Print only the metrics, for Prometheus.")
@json_option
def replay(folders: tuple[str, ...], as_metrics: bool, as_json: bool) -> None:
    """Feed each folder's pictures, in name order, to a new watcher. No rule acts."""
    import asyncio
    from contextlib import closing

    from app.core.watching import replay as replaying
    from vision.pictures import PictureError
    from vision.reading.reader import LocalReader
    from vision.watching.metrics import Metrics, prometheus_text
    from vision.worker import WorkerError

    if as_metrics and as_json:
        raise click.UsageError("Choose --metrics or --json.")
    settings, rules, metrics = read_settings().screen, _screen_rules(), Metrics()
    runs = []
    with closing(LocalReader()) as reader:
        for folder in folders:
            try:
                if not (files := replaying.pictures_in(Path(folder))):
                    raise click.ClickException(f"{folder} holds no pictures.")
                runs.append((folder, asyncio.run(replaying.replay(files, rules, settings, reader, metrics))))
            except (OSError, PictureError, WorkerError) as error:
                raise click.ClickException(f"{folder}: {error}") from None
    if as_metrics:
        click.echo(prometheus_text({"screen": metrics}), nl=False)
    elif as_json:
        listed = [{"folder": folder, "frames": list(map(asdict, verdicts))} for folder, verdicts in runs]
        print_json({"runs": listed, "rules": {name: rule.keywords for name, rule in rules.items()}})
    else:
        for folder, verdicts in runs:
            for verdict in verdicts:
                fired = "".join(f"  fired: {', '.join(rules[name].keywords)}" for name in verdict.fired)
                click.echo(f"{Path(folder, verdict.file)}  {'changed' if verdict.changed else 'same'}{fired}")


@watch.command()
@click.argument("question")
@click.argument("picture", type=click.Path(path_type=Path))
@json_option
def ask(question: str, picture: Path, as_json: bool) -> int:
    """Answer a QUESTION about a PICTURE file."""
    import asyncio

    from app.core.assembly import choose_models, headless_companion
    from robot.arm.local import LocalArm
    from vision.pictures import PictureError, load_picture

    settings = read_settings()
    try:
        load_picture(picture)
    except PictureError as error:
        raise click.ClickException(str(error)) from None

    async def put(database: Database) -> Turn:
        companion = headless_companion(LocalArm(()), database)
        choose_models(companion, settings)
        try:
            return await companion.say(question, picture=picture)
        finally:
            await companion.close(park_arm=False)

    with open_database(is_needed=True) as database:
        turn = asyncio.run(put(database))
    if as_json:
        print_json({"turns": [asdict(turn)]})
    else:
        click.echo(turn.reply)
    return 0 if turn.status.is_fulfilled else NOT_FULFILLED


@watch.command()
@click.option("-n", "limit", type=click.IntRange(1, 100_000), default=50, help="How many, the newest first.")
@json_option
def sent(limit: int, as_json: bool) -> None:
    """List what was sent to a model from the screen, a camera or a picture."""
    from app.storage.sent import SentLog

    with open_database(is_needed=True) as database:
        entries = SentLog(database).recent(limit)
    if as_json:
        print_json({"sent": [asdict(entry) | {"at": entry.at.isoformat()} for entry in entries]})
        return
    for entry in entries:
        picture = "a picture of {} x {} and ".format(*entry.picture) if entry.picture else ""
        what = f"{picture}{len(entry.text)} characters"
        click.echo(
            f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}  {entry.purpose}  {what}  to {entry.destination}"
        )
    if not entries:
        click.echo("Nothing has been sent.")


def _screen_rules() -> dict[str, OnSight]:
    from app.storage.duties import DutyStore
    from scheduler.duty import State
    from scheduler.triggers import Eye, OnSight

    with open_database(is_needed=False) as database:
        duties = [duty for duty, _ in DutyStore(database, lambda error: click.echo(error, err=True)).load()]
    return {
        duty.id: duty.trigger
        for duty in duties
        if isinstance(duty.trigger, OnSight)
        and duty.trigger.eye is Eye.SCREEN
        and duty.state is State.ENABLED
    }
