"""Plays ALFWorld's games side by side, and reports how they went."""

from __future__ import annotations

import asyncio
import statistics
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from app.core.wording import Wording, terminal_language
from app.evaluation.alfworld_games import Engine, GameFile
from app.evaluation.tables import table
from app.extras.catalogue import ExtraError
from app.providers.client import ChatClient
from robot.evaluation.alfworld.episode import Ending, Episode, View
from robot.evaluation.alfworld.goal import task_in
from robot.language.modelled.model import ModelError
from robot.search.choosing import Chooser, Context, Mode
from robot.search.policy import Ingredients


@dataclass(frozen=True)
class Setup:
    max_steps: int
    without: tuple[str, ...]  # fields of Ingredients
    mode: Mode
    context: Context
    epsilon: float
    seed: int
    actor: ChatClient | None
    reader: ChatClient | None

    def chooser(self, game: GameFile) -> Chooser:
        """Each game has dice of its own, so that its result does not depend on the number of jobs."""
        seed = zlib.crc32(f"{self.seed} {game.name}".encode())
        return Chooser(self.mode, self.actor, self.context, self.epsilon, seed)

    def describe(self) -> dict[str, object]:
        return {
            "max_steps": self.max_steps,
            "without": self.without,
            "mode": self.mode,
            "context": self.context if self.actor else None,
            "epsilon": self.epsilon if self.mode is Mode.MIXED else None,
            "seed": self.seed,
            "model": self.actor and self.actor.describe(),
            "parser": self.reader and self.reader.describe(),
        }


@dataclass(frozen=True)
class Result:
    game: GameFile
    ending: Ending
    episode: Episode
    error: str = ""

    def as_json(self) -> dict[str, object]:
        return {
            "game": self.game.name,
            "task": task_in(self.episode.opening.observation),
            "ending": self.ending,
            "error": self.error or None,
            "steps": [
                {
                    key: value
                    for key, value in asdict(step).items()
                    if key != "observation" and value is not None
                }
                for step in self.episode.steps
            ],
        }

    def transcript(self) -> str:
        lines = [
            f"=== {self.game.name}: {self.ending} {self.error}".strip(),
            self.episode.opening.observation,
        ]
        for step in self.episode.steps:
            if step.command is None:
                lines.append(f"! invalid choice: {step.invalid_choice!r}")
            else:
                lines += [f"> {step.command}", step.observation]
            if step.invalid_reading is not None:
                lines.append(f"! invalid reading: {step.invalid_reading!r}")
        return "\n".join(lines) + "\n\n"


async def play_all(
    games: Sequence[GameFile], setup: Setup, jobs: int, on_played: Callable[[], None]
) -> list[Result]:
    waiting, results = iter(games), {}

    async def work() -> None:
        engine = Engine()
        try:
            for game in waiting:
                results[game] = await _play(game, engine, setup)
                on_played()
        finally:
            await engine.close()

    async with asyncio.TaskGroup() as group:
        for _ in range(min(jobs, len(games))):
            group.create_task(work())
    return [results[game] for game in games]


async def _play(game: GameFile, engine: Engine, setup: Setup) -> Result:
    episode, ingredients = Episode(View("", ())), Ingredients(**dict.fromkeys(setup.without, False))
    try:
        if (opening := await engine.start(game)) is None:
            return Result(game, Ending.WON, episode)
        episode = Episode(opening)
        ending = await episode.play(engine, setup.chooser(game), setup.max_steps, ingredients, setup.reader)
    except (ExtraError, ModelError) as error:
        return Result(game, Ending.ERROR, episode, Wording(terminal_language()).say(error.reason))
    return Result(game, ending, episode)


@dataclass(frozen=True)
class AlfworldReport:
    split: str
    setup: Setup
    results: Sequence[Result]

    @property
    def failures(self) -> list[Result]:
        """The games that could not be played out. One that is merely lost is a measurement."""
        return [result for result in self.results if result.ending is Ending.ERROR]

    @property
    def lost(self) -> list[Result]:
        return [result for result in self.results if result.ending is not Ending.WON]

    def as_json(self) -> dict[str, object]:
        return {
            "version": 1,
            **self._score(self.results),
            "errors": len(self.failures),
            "split": self.split,
            "setup": self.setup.describe(),
            "by_task_type": self._by_task_type(),
            "usage": self._usage(),
            "episodes": [result.as_json() for result in self.results],
        }

    def as_markdown(self) -> str:
        setup, usage = self.setup, self._usage()
        notes = [self.split, f"at most {setup.max_steps} steps", f"{setup.mode} mode"]
        notes += [f"without {each}" for each in setup.without]
        notes += [f"epsilon {setup.epsilon}"] if setup.mode is Mode.MIXED else []
        notes += [f"{setup.actor.name} acts with the context '{setup.context}'"] if setup.actor else []
        notes += [f"{setup.reader.name} parses"] if setup.reader else []
        scores = self._by_task_type() | {"All": self._score(self.results)}
        rows = [[name, *score.values()] for name, score in scores.items()]
        lines = ["# ALFWorld", "", ", ".join(notes), "", *table(["Task", "Games", "Won", "Mean steps"], rows)]
        if usage["calls"]:
            lines += [
                "",
                *table([name.replace("_", " ").capitalize() for name in usage], [[*usage.values()]]),
            ]
        if self.lost:
            lines += ["", "## Lost", ""]
            lines += [f"- {each.game.name}: {each.ending}. {each.error}".strip() for each in self.lost]
        return "\n".join(lines) + "\n"

    def _score(self, results: Sequence[Result]) -> dict[str, float]:
        """A lost game counts as the full limit, so that giving up early flatters nobody."""
        won = [len(result.episode.steps) for result in results if result.ending is Ending.WON]
        steps = won + [self.setup.max_steps] * (len(results) - len(won))
        return {"games": len(results), "won": len(won), "mean_steps": round(statistics.fmean(steps), 2)}

    def _by_task_type(self) -> dict[str, dict[str, float]]:
        return {
            name: self._score([result for result in self.results if result.game.task_type == name])
            for name in dict.fromkeys(result.game.task_type for result in self.results)
        }

    def _usage(self) -> dict[str, int]:
        steps = [step for result in self.results for step in result.episode.steps]
        exchanges = [exchange for result in self.results for exchange in result.episode.exchanges]
        modes = Counter(step.mode for step in steps)
        return {
            "calls": len(exchanges),
            "free_choices": modes[Mode.FREE],
            "guided_choices": modes[Mode.GUIDED],
            "invalid_choices": sum(step.invalid_choice is not None for step in steps),
            "invalid_readings": sum(step.invalid_reading is not None for step in steps),
            "tokens_in": sum(exchange.tokens_in or 0 for exchange in exchanges),
            "tokens_out": sum(exchange.tokens_out or 0 for exchange in exchanges),
        }
