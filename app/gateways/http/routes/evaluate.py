"""Runs the motion suites on private desks, in another process."""

from __future__ import annotations

import asyncio
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel, Field

from app.core.lab import LARGEST_SEED
from app.evaluation.motion import MotionReport, Score, Summary, run_episode
from app.gateways.http.context import Context, Shared, closing_error
from app.gateways.http.errors import problems
from app.gateways.http.shapes import Body
from app.gateways.views import Json
from robot.evaluation.suites import SUITES

MOST_EPISODES = 20

router = APIRouter(tags=["evaluate"])


class Trial(Body):
    suite: Annotated[str, Field(pattern=f"^({'|'.join(SUITES)})$")] = "easy"
    episodes: int = Field(3, ge=1, le=MOST_EPISODES)
    seed: int = Field(0, ge=0, le=LARGEST_SEED, description="Of the first episode.")


class Evaluation(BaseModel):
    """As `deskhand eval motion --json` prints it."""

    version: Literal[1]
    suite_version: int
    first_seed: int
    summaries: list[Summary]
    failures: list[Score]


@router.post("/evaluate", response_model=Evaluation, responses=problems(409))
async def evaluate(trial: Trial, request: Request, context: Shared) -> Json:
    """One evaluation at a time. It never touches the live desk, and ends if its client goes away."""
    if context.evaluating.locked():
        raise HTTPException(409, "Another evaluation is running. Try again when it has ended.")
    async with context.evaluating:
        try:
            return MotionReport.of(await _run(trial, request, context), trial.seed).as_json()
        except BrokenExecutor:
            raise HTTPException(503, "The evaluation's process died. Try again.") from None


async def _run(trial: Trial, request: Request, context: Context) -> list[Score]:
    pool, scores = ProcessPoolExecutor(1, get_context("spawn")), []
    try:
        for seed in range(trial.seed, trial.seed + trial.episodes):
            if context.is_closed or await request.is_disconnected():
                raise closing_error()
            episode = await asyncio.to_thread(pool.submit, run_episode, trial.suite, seed)  # it may spawn
            scores.append(await asyncio.wrap_future(episode))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return scores
