"""`deskhand eval alfworld`: measures the memory and the search on ALFWorld's text games."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from app.cli.reports import check_writable, jobs_option, out_option, publish
from app.cli.shared import json_option, read_settings, sentence, writing_to

if TYPE_CHECKING:
    from app.providers.client import ChatClient
    from robot.phrase import Phrase

_MODEL_MODES = ("free", "guided", "mixed")
_MODES_OF_OPTION = {"profile": _MODEL_MODES, "context": _MODEL_MODES, "epsilon": ("mixed",)}


@click.command(context_settings={"show_default": True})
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    envvar="ALFWORLD_DATA",
    default="~/.cache/alfworld",
    help="The folder that holds json_2.1.1; also from ALFWORLD_DATA.",
)
@click.option("--split", default="valid_unseen", help="Also valid_seen, valid_train or train.")
@click.option("--max-steps", type=click.IntRange(min=1), default=50, help="For each game.")
@click.option("-n", "--limit", type=click.IntRange(min=1), help="Only the first so many games.")
@click.option(
    "--without",
    type=click.Choice(["memory", "priors", "decay", "cost"]),
    multiple=True,
    help="Leave this out of the search policy. Can be repeated.",
)
@click.option("--mode", type=click.Choice(["offline", *_MODEL_MODES]), default="offline", help="Who chooses.")
@click.option(
    "--epsilon", type=click.FloatRange(0, 1), default=0.2, help="The share of free choices, if mixed."
)
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the mixed mode's dice.")
@click.option(
    "--context",
    type=click.Choice(["last", "history", "memory"]),
    default="memory",
    help="What the acting model is told of the past.",
)
@click.option("--profile", help="The model that acts; by default the chat model.")
@click.option(
    "--parser",
    metavar="rules|model|PROFILE",
    default="rules",
    help="What reads the observations; 'model' is the chat model.",
)
@jobs_option
@out_option
@json_option
def alfworld(
    data: Path,
    split: str,
    max_steps: int,
    limit: int | None,
    without: tuple[str, ...],
    mode: str,
    epsilon: float,
    seed: int,
    context: str,
    profile: str | None,
    parser: str,
    jobs: int,
    out: Path | None,
    as_json: bool,
) -> int:
    """ALFWorld's household text games, played with the desk's memory and search."""
    import asyncio

    from app.evaluation.alfworld import AlfworldReport, Setup, play_all
    from app.evaluation.alfworld_games import find_games
    from app.extras.catalogue import ALFWORLD, ExtraError
    from app.extras.environment import not_installed, python_for
    from robot.search.choosing import Context, Mode

    _refuse_idle_options(mode)
    actor = _model(profile) if mode in _MODEL_MODES else None
    reader = None if parser == "rules" else _model(None if parser == "model" else parser)
    setup = Setup(max_steps, without, Mode(mode), Context(context), epsilon, seed, actor, reader)
    if python_for(ALFWORLD) is None:
        raise _refusal(not_installed(ALFWORLD))
    try:
        games = find_games(data.expanduser(), split)[:limit]
    except ExtraError as error:
        raise _refusal(error.reason) from None
    check_writable(out)
    with click.progressbar(length=len(games), label="alfworld", show_pos=True, file=sys.stderr) as bar:
        report = AlfworldReport(
            split, setup, asyncio.run(play_all(games, setup, jobs, lambda: bar.update(1)))
        )
    status = publish("alfworld", report, out, as_json)
    if out is not None:
        with writing_to(out):
            log = "".join(result.transcript() for result in report.lost)
            (out / "alfworld-failures.log").write_text(log, encoding="utf-8")
    for error_text in dict.fromkeys(result.error for result in report.failures):
        click.echo(f"deskhand: {error_text}", err=True)
    return status


def _refuse_idle_options(mode: str) -> None:
    """Whoever names a model and forgets the mode would take the policy's score for the model's."""
    from robot.phrase import Phrase

    for name, modes in _MODES_OF_OPTION.items():
        is_given = click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE
        if is_given and mode not in modes:
            raise _refusal(Phrase("alfworld.error.needs_mode", option=f"--{name}", mode=mode))


def _model(profile: str | None) -> ChatClient:
    from app.providers.profiles import chat_model
    from robot.phrase import Phrase

    if client := chat_model(read_settings(), profile):
        return client
    if profile:
        raise _refusal(Phrase("alfworld.error.no_profile", name=profile))
    raise _refusal(Phrase("alfworld.error.no_model"))


def _refusal(reason: Phrase) -> click.ClickException:
    return click.ClickException(sentence(reason))
