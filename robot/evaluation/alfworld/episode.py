"""One game from start to end. The player gets the text and the admissible commands, and nothing else."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Protocol

from robot.evaluation.alfworld.commands import Command, Options
from robot.evaluation.alfworld.goal import read_goal, task_in
from robot.evaluation.alfworld.house import House
from robot.evaluation.alfworld.reading import Reading, read_by_model, read_by_rules
from robot.evaluation.alfworld.strategy import Strategy
from robot.language.modelled.model import ChatModel, Exchange
from robot.search.choosing import Choice, Chooser, Mode, Situation
from robot.search.policy import EVERYTHING, Ingredients


@dataclass(frozen=True)
class View:
    observation: str
    admissible: tuple[str, ...]


class Game(Protocol):
    async def step(self, command: str) -> View | None:
        """None once it is won."""


class Ending(StrEnum):
    WON = auto()
    OUT_OF_STEPS = auto()
    GAVE_UP = auto()  # every place has been tried
    NOT_UNDERSTOOD = auto()
    ERROR = auto()  # of the model's server or of the game


@dataclass
class Step:
    mode: Mode
    command: str | None  # None: the model's choice was invalid, and the game stood still
    observation: str = ""
    invalid_choice: str | None = None  # the model's reply, like the next
    invalid_reading: str | None = None


@dataclass
class Episode:
    """It is filled in as the game goes, so that what came before an error is kept."""

    opening: View
    steps: list[Step] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)

    async def play(
        self,
        game: Game,
        chooser: Chooser,
        max_steps: int,
        ingredients: Ingredients = EVERYTHING,
        reader: ChatModel | None = None,
    ) -> Ending:
        """With no `reader`, observations are read by rules. Raises what the models and the game do."""
        view, task = self.opening, task_in(self.opening.observation)
        options, goal = Options(view.admissible), read_goal(task)
        house = House(options)
        strategy = Strategy(goal, house, ingredients) if goal else None
        while len(self.steps) < max_steps:
            suggestions = strategy.suggest(options) if strategy else []
            situation = Situation(task, view.observation, view.admissible, suggestions, house.memory)
            if (choice := await chooser.choose(situation)) is None:
                return Ending.GAVE_UP if goal else Ending.NOT_UNDERSTOOD
            step = self._begin(choice)
            if step.command is None:
                continue
            if (answer := await game.step(step.command)) is None:
                return Ending.WON
            view, options, step.observation = answer, Options(answer.admissible), answer.observation
            house.learn(Command.read(step.command), await self._read(step, reader), options, len(self.steps))
        return Ending.OUT_OF_STEPS

    def _begin(self, choice: Choice) -> Step:
        self.steps.append(step := Step(choice.mode, choice.action))
        if choice.exchange:
            self.exchanges.append(choice.exchange)
            if choice.action is None:
                step.invalid_choice = choice.exchange.text
        return step

    async def _read(self, step: Step, reader: ChatModel | None) -> Reading:
        if reader is None:
            return read_by_rules(step.observation)
        reading, exchange = await read_by_model(step.observation, reader)
        self.exchanges.append(exchange)
        if reading is None:
            step.invalid_reading = exchange.text
        return reading or Reading()
