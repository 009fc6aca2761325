"""`deskhand learn`: learn a pick, measure it, and choose among its versions."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from app.cli.shared import NOT_FULFILLED, json_option, list_by_default, print_json, sentence

if TYPE_CHECKING:
    from app.core.learning.shelf import Shelf
    from app.core.learning.versions import Version
    from robot.learning.policy import PickPolicy

_SCRIPTED = "scripted"


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def learn(context: click.Context, as_json: bool) -> None:
    """Learn to pick from the scripted skill, and choose which pick is used."""
    list_by_default(context, list_versions, as_json)


@learn.command()
@click.option("--seed", type=click.IntRange(min=0), help="For training; by default the version's number.")
@json_option
def pick(seed: int | None, as_json: bool) -> int:
    """Collect, train, evaluate, and promote if it is not worse than the pick in use. Ctrl+C keeps nothing."""
    from app.core.clock import SystemClock
    from app.core.learning.lesson import take_lesson
    from app.core.learning.versions import Verdict
    from robot.phrase import Phrase

    label = sentence(Phrase("learning.progress"))
    with _shelf() as shelf, click.progressbar(length=100, label=label, file=sys.stderr) as bar:
        version = take_lesson(shelf, seed, SystemClock(), lambda done: bar.update(int(100 * done) - bar.pos))
    if as_json:
        print_json(_as_json(version))
    else:
        click.echo("\n".join(map(sentence, version.outcome)))
    return 0 if version.verdict is Verdict.PROMOTED else NOT_FULFILLED


@learn.command("list")
@json_option
def list_versions(as_json: bool) -> None:
    """Every version with its figures. A star marks the pick in use."""
    from app.core.learning.versions import SCRIPTED, describe, name_of

    with _shelf() as shelf:
        versions, in_use, (_, problem) = shelf.versions(), shelf.number_in_use(), shelf.in_use()
    if problem is not None:
        click.echo(f"deskhand: {sentence(problem)}", err=True)
    if as_json:
        print_json({"in_use": in_use, "versions": [_as_json(version) for version in versions]})
        return
    facts = {
        each.number: f"  {sentence(each.origin)}  {sentence(describe(each.figures))}" for each in versions
    }
    for number, text in {**facts, SCRIPTED: ""}.items():
        click.echo(f"{'*' if number == in_use else ' '} {sentence(name_of(number))}{text}")


@learn.command()
def rollback() -> None:
    """Go back to the pick that was in use before."""
    with _shelf() as shelf:
        _say_in_use(shelf.roll_back())


@learn.command()
@click.argument("version", metavar="VERSION|scripted")
def use(version: str) -> None:
    """Use this pick from the next task on, whatever its figures."""
    from app.core.learning.versions import SCRIPTED

    number = SCRIPTED if version == _SCRIPTED else click.INT(version)
    with _shelf() as shelf:
        shelf.use(number)
    _say_in_use(number)


@learn.command("eval")
@click.argument("version", type=click.IntRange(min=1), required=False)
@click.option("-n", "--episodes", type=click.IntRange(min=1), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The first seed.")
@json_option
def evaluate(version: int | None, episodes: int, seed: int, as_json: bool) -> int:
    """A learned pick alone on `wide` desks: no rehearsal, fallback or retry. By default the one in use."""
    import asyncio

    from robot.learning.trial import SUITE, fault_on
    from robot.phrase import Phrase

    policy = learned_pick(version)
    with click.progressbar(
        range(seed, seed + episodes), label=SUITE, show_pos=True, file=sys.stderr
    ) as seeds:
        faults = {each: fault for each in seeds if (fault := asyncio.run(fault_on(policy, each)))}
    picked = episodes - len(faults)
    if as_json:
        failures = [{"seed": each, "why": sentence(fault)} for each, fault in faults.items()]
        totals = {"suite": SUITE, "first_seed": seed, "desks": episodes, "picked": picked}
        print_json({"version": policy.version, **totals, "failures": failures})
    else:
        click.echo(
            sentence(Phrase("learning.evaluated", number=policy.version, picked=picked, desks=episodes))
        )
        for each, fault in faults.items():
            click.echo(f"  {sentence(Phrase('learning.failure', seed=each, fault=fault))}")
    return NOT_FULFILLED if faults else 0


def learned_pick(version: int | None = None) -> PickPolicy:
    """That version, or the one in use, which must not be the scripted skill."""
    from app.core.learning.versions import SCRIPTED, LearningError
    from robot.phrase import Phrase

    with _shelf() as shelf:
        if (number := version or shelf.history()[-1]) == SCRIPTED:
            raise LearningError(Phrase("learning.error.none_in_use"))
        return shelf.load(number)


@contextmanager
def _shelf() -> Iterator[Shelf]:
    from app.core.learning.shelf import Shelf
    from app.core.learning.versions import LearningError
    from app.storage.paths import data_folder

    try:
        yield Shelf(data_folder())
    except LearningError as error:
        raise click.ClickException(sentence(error.reason)) from None


def _as_json(version: Version) -> dict[str, object]:
    return {**asdict(version), "learned_at": version.learned_at.isoformat(timespec="seconds")}


def _say_in_use(number: int) -> None:
    from app.core.learning.versions import name_of
    from robot.phrase import Phrase

    click.echo(sentence(Phrase("learning.now_in_use", name=name_of(number))))
