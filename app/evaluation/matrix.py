"""The same sentences on every preset, each with the outcome that it should have there."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from multiprocessing import get_context
from pathlib import Path

import resources
from app.core.assembly import headless_companion
from app.evaluation.cases import Case, CaseError, play, read_cases
from app.evaluation.tables import table
from robot.arm.local import LocalArm
from robot.evaluation.judge import Grade
from robot.tasks.outcome import Status

BUILT_IN = resources.ROOT / "evaluation" / "matrix.jsonl"


@dataclass(frozen=True)
class MatrixCase:
    scene: str
    sentence: str
    expected: Status
    case: Case


@dataclass(frozen=True)
class Matrix:
    scenes: tuple[str, ...]
    sentences: tuple[str, ...]
    cases: tuple[MatrixCase, ...]


@dataclass(frozen=True)
class Cell:
    scene: str
    sentence: str
    expected: Status
    status: Status
    reply: str
    grade: Grade
    why: str


def load_matrix(path: Path = BUILT_IN) -> Matrix:
    """A file of cases, laid out by scene and by what is said."""
    cases = []
    for case in read_cases(path):
        scene = case.fields.scene
        if not isinstance(scene, str):
            raise CaseError(f"{path}: a matrix needs the name of a scene in 'scene', not the scene itself.")
        cases.append(MatrixCase(scene, " / ".join(case.fields.say), case.fields.status[0], case))
    scenes = tuple(dict.fromkeys(each.scene for each in cases))
    return Matrix(scenes, tuple(dict.fromkeys(each.sentence for each in cases)), tuple(cases))


def run_cell(entry: MatrixCase) -> Cell:
    arm = LocalArm(entry.case.things)
    turns, judgement = asyncio.run(play(entry.case, arm, headless_companion(arm)))
    last = turns[-1]
    return Cell(
        entry.scene, entry.sentence, entry.expected, last.status, last.reply, judgement.grade, judgement.why
    )


async def run_aside(matrix: Matrix) -> AsyncIterator[Cell]:
    """One cell after another, in a worker process, so that the app stays responsive."""
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    try:
        for entry in matrix.cases:
            yield await asyncio.wrap_future(pool.submit(run_cell, entry))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True)
class MatrixReport:
    matrix: Matrix
    cells: Sequence[Cell]

    @property
    def failures(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.grade is not Grade.RIGHT]

    def as_json(self) -> dict[str, object]:
        right = len(self.cells) - len(self.failures)
        return {"version": 1, "right": right, "cells": [asdict(cell) for cell in self.cells]}

    def as_markdown(self) -> str:
        shown = {
            (cell.sentence, cell.scene): cell.status if cell.grade is Grade.RIGHT else f"**{cell.status} ✗**"
            for cell in self.cells
        }
        rows = [
            [sentence, *(shown.get((sentence, scene), "") for scene in self.matrix.scenes)]
            for sentence in self.matrix.sentences
        ]
        lines = [f"# Matrix: {len(self.cells) - len(self.failures)} of {len(self.cells)} as expected", ""]
        lines += table(["Sentence", *self.matrix.scenes], rows)
        if self.failures:
            lines += ["", "## Failures", ""]
            lines += [
                f"- {cell.scene}, “{cell.sentence}”: {cell.why}. “{cell.reply}”" for cell in self.failures
            ]
        return "\n".join(lines) + "\n"
