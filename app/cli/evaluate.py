"""`deskhand eval`: measures Deskhand on seeded suites."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from app.cli.alfworld import alfworld
from app.cli.learn import learned_pick
from app.cli.reports import Report, check_writable, jobs_option, out_option, publish
from app.cli.shared import (
    json_option,
    perception_option,
    read_settings,
)

T = TypeVar("T")

cases_argument = click.argument(
    "cases", metavar="[CASES.jsonl]", type=click.Path(path_type=Path), required=False
)


@click.group("eval", no_args_is_help=False)
def evaluate() -> None:
    """Measure Deskhand on seeded suites, judged from the true state."""


evaluate.add_command(alfworld)


@evaluate.command()
@click.argument("suites", metavar="[SUITE]...", nargs=-1)
@click.option(
    "-n", "--episodes", type=click.IntRange(min=1), default=20, show_default=True, help="For each suite."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="The first seed.")
@perception_option
@click.option("--emulated", is_flag=True, help="Through the serial driver and the emulated SO-101.")
@click.option("--learned", is_flag=True, help="Offer the learned pick in use before the scripted one.")
@jobs_option
@out_option
@json_option
def motion(
    suites: tuple[str, ...],
    episodes: int,
    seed: int,
    perception: str | None,
    emulated: bool,
    learned: bool,
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> int:
    """Picking, placing, stacking and recovering on random desks. Runs every suite unless some are named."""
    from app.evaluation.motion import MotionReport, run_emulated_episode, run_episode
    from robot.evaluation.suites import SUITES, WITHOUT_SURPRISES

    known = WITHOUT_SURPRISES if emulated else tuple(SUITES)
    if unknown := [suite for suite in suites if suite not in known]:
        raise click.UsageError(f"There is no suite '{unknown[0]}'. Choose from {', '.join(known)}.")
    cases = [(suite, seed + index) for suite in dict.fromkeys(suites or known) for index in range(episodes)]
    pick = learned_pick() if learned else None
    episode = run_emulated_episode if emulated else run_episode
    run = partial(episode, by_camera=perception == "camera", picker=pick)
    report = partial(MotionReport.of, first_seed=seed, learned=pick.version if pick else None)
    return measure("motion", run, cases, report, jobs, out, as_json)


@evaluate.command()
@cases_argument
@jobs_option
@out_option
@json_option
def matrix(cases: Path | None, jobs: int, out: Path | None, as_json: bool) -> int:
    """The same sentences on every preset, or the cases of your own file, against their expected outcomes."""
    from app.evaluation.matrix import BUILT_IN, MatrixReport, load_matrix, run_cell

    with _reporting_bad_cases():
        grid = load_matrix(cases or BUILT_IN)
    entries = [(entry,) for entry in grid.cases]
    return measure("matrix", run_cell, entries, lambda cells: MatrixReport(grid, cells), jobs, out, as_json)


@evaluate.command()
@cases_argument
@click.option(
    "--profile", "profiles", multiple=True, help="A model profile, or 'offline'. Repeat it to compare."
)
@click.option("--model-only", is_flag=True, help="Switch the grammar, the playbook and the manual off.")
@click.option("-n", "--limit", type=click.IntRange(min=1), help="Only this many cases, spread over the file.")
@jobs_option
@out_option
@json_option
def language(
    cases: Path | None,
    profiles: tuple[str, ...],
    model_only: bool,
    limit: int | None,
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> int:
    """Deskhand's own sentences, or your file's. With no --profile, the chat model is used if there is one."""
    from app.evaluation.cases import read_cases
    from app.evaluation.language import BUILT_IN, LanguageReport, choose_contenders, run_case

    with _reporting_bad_cases():
        contenders = choose_contenders(read_settings(), profiles, is_model_only=model_only)
        chosen = read_cases(cases or BUILT_IN)
    if limit is not None and limit < len(chosen):
        chosen = [chosen[index * len(chosen) // limit] for index in range(limit)]
    runs = [(case, contender) for contender in contenders for case in chosen]
    return measure(
        "language", run_case, runs, lambda marks: LanguageReport(contenders, marks), jobs, out, as_json
    )


@contextmanager
def _reporting_bad_cases() -> Iterator[None]:
    from app.evaluation.cases import CaseError

    try:
        yield
    except CaseError as error:
        raise click.ClickException(str(error)) from None


def measure(
    name: str,
    run_case: Callable[..., T],
    cases: Sequence[tuple[Any, ...]],
    make_report: Callable[[list[T]], Report],
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> int:
    """Run the cases in parallel with a progress bar, and print and save the report."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    check_writable(out)
    with ProcessPoolExecutor(min(jobs, len(cases)), get_context("spawn")) as pool:
        results = pool.map(run_case, *zip(*cases, strict=True))
        with click.progressbar(results, len(cases), label=name, show_pos=True, file=sys.stderr) as bar:
            report = make_report(list(bar))
    return publish(name, report, out, as_json)
