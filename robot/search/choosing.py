"""Picks the next action: by the priorities alone, or by a model that is held to the admissible ones."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from robot.language.modelled.model import ChatModel, Exchange, Schema
from robot.language.modelled.prompting import fill
from robot.language.modelled.reply import decode
from robot.world.memory import Memory, compact_view

SUGGESTIONS_SHOWN = 5


class Mode(StrEnum):
    OFFLINE = auto()
    FREE = auto()  # the model is shown no priorities
    GUIDED = auto()
    MIXED = auto()  # free with the chance epsilon, else guided


class Context(StrEnum):
    """What the acting model is told of the past, besides the latest observation."""

    LAST = auto()
    HISTORY = auto()
    MEMORY = auto()


@dataclass(frozen=True)
class Situation:
    goal: str
    observation: str
    admissible: Sequence[str]
    suggestions: Sequence[str]  # admissible actions, by priority
    memory: Memory


@dataclass(frozen=True)
class Choice:
    action: str | None  # None: the model's choice was invalid
    mode: Mode
    exchange: Exchange | None = None


class Chooser:
    """One for each task. Every mode but the offline one needs a model."""

    def __init__(
        self,
        mode: Mode = Mode.OFFLINE,
        model: ChatModel | None = None,
        context: Context = Context.MEMORY,
        epsilon: float = 0.0,
        seed: int = 0,
    ) -> None:
        if mode is not Mode.OFFLINE and model is None:
            raise ValueError(f"the {mode} mode needs a model")
        self._mode, self._model, self._context, self._epsilon = mode, model, context, epsilon
        self._dice = random.Random(seed)
        self._past: list[tuple[str, Choice]] = []  # each observation, and what was chosen on it

    async def choose(self, situation: Situation) -> Choice | None:
        """None if there is nothing left to try. Raises ModelError.

        Nothing stands in for an invalid choice, since that would credit the model with the policy's work.
        """
        mode = self._mode
        if mode is Mode.OFFLINE or self._model is None:
            return Choice(situation.suggestions[0], mode) if situation.suggestions else None
        if not situation.admissible:
            return None
        if mode is Mode.MIXED:
            mode = Mode.FREE if self._dice.random() < self._epsilon else Mode.GUIDED
        messages = [
            {"role": "system", "content": fill("search_act")},
            {"role": "user", "content": self._question(situation, mode)},
        ]
        exchange = await self._model.complete(messages, _schema(situation.admissible))
        choice = Choice(_action_in(exchange.text, situation.admissible), mode, exchange)
        self._past.append((situation.observation, choice))
        return choice

    def _question(self, situation: Situation, mode: Mode) -> str:
        sections = {
            "Goal": situation.goal,
            "History": self._history() if self._context is Context.HISTORY else "",
            "Memory": compact_view(situation.memory) if self._context is Context.MEMORY else "",
            "Observation": situation.observation,
            "Admissible": _listed(situation.admissible),
            "Priorities": _listed(situation.suggestions[:SUGGESTIONS_SHOWN]) if mode is Mode.GUIDED else "",
            "Note": fill("search_invalid") if self._past and self._past[-1][1].action is None else "",
        }
        return "\n\n".join(f"{title}:\n{text}" for title, text in sections.items() if text)

    def _history(self) -> str:
        return "\n".join(f"{seen}\n> {choice.action or '(invalid)'}" for seen, choice in self._past)


def _listed(actions: Sequence[str]) -> str:
    return json.dumps(list(actions), ensure_ascii=False) if actions else ""


def _schema(admissible: Sequence[str]) -> Schema:
    return {
        "type": "object",
        "properties": {"action": {"type": "string", "enum": list(admissible)}},
        "required": ["action"],
        "additionalProperties": False,
    }


def _action_in(reply: str, admissible: Sequence[str]) -> str | None:
    decoded = decode(reply)
    match decoded and decoded.value:
        case {"action": str(action)} if action in admissible:
            return action
    return None
