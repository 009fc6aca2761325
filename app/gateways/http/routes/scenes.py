"""Simulated desks. Only presets are known by name: no request can name a file."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel, BeforeValidator, Field

from app.core.lab import LARGEST_SEED, Setup
from app.gateways.http.context import Shared, on_companion_loop
from app.gateways.http.errors import problems, refusal
from app.gateways.http.shapes import Body, State
from app.gateways.views import Json, state_view
from robot.world.scene import RANDOM_SCENE, SceneError, dump_scene, load_scene, parse_scene, preset_names
from robot.world.things import Thing

PRESETS = (*preset_names(), RANDOM_SCENE)
CURRENT = "current"

router = APIRouter(tags=["scenes"])


class SceneNames(BaseModel):
    scenes: list[str]


class Scene(BaseModel):
    """As in a scene file."""

    version: int
    objects: list[dict[str, Any]]


def _check_kind(scene: object) -> object:
    if not isinstance(scene, str | dict):
        raise ValueError("give a preset's name, or an object with 'objects'")
    return scene


class SceneChoice(Body):
    scene: Annotated[str | dict[str, Any], BeforeValidator(_check_kind)] = Field(
        description="A preset's name, or what a scene file holds.", examples=[PRESETS[0], {"objects": []}]
    )
    seed: int = Field(0, ge=0, le=LARGEST_SEED, description="For the preset `random`.")


@router.get("/scenes")
async def scenes() -> SceneNames:
    """The presets."""
    return SceneNames(scenes=list(PRESETS))


@router.get("/scenes/{name}", responses=problems(404, 409))
@on_companion_loop
async def scene(
    name: Annotated[str, Path(examples=[PRESETS[0], CURRENT])],
    context: Shared,
    seed: Annotated[int, Query(ge=0, le=LARGEST_SEED)] = 0,
) -> Scene:
    """A preset, or with `current` the desk as it is now."""
    things = context.companion.desk.things if name == CURRENT else await _preset(name, seed, "name")
    try:
        return Scene(**json.loads(await asyncio.to_thread(dump_scene, things)))
    except SceneError as error:
        raise HTTPException(409, str(error)) from None


@router.post("/scenes", response_model=State, responses=problems(404, 409))
@on_companion_loop
async def load(choice: SceneChoice, context: Shared) -> Json:
    """End every task and waiting command, and lay out another simulated desk. A real arm gives 409."""
    companion, source = context.companion, choice.scene
    async with context.laying_out:
        things = await (_preset(source, choice.seed, "scene") if isinstance(source, str) else _read(source))
        if companion.real_arm.status is not None:
            raise refusal(409, "scene", "a real arm is connected. Scenes are for the simulation.")
        companion.bus.drop_waiting()  # they were meant for the old desk
        await companion.set_desk(things)
        if context.window is not None:
            name = source if isinstance(source, str) else None
            context.window.note_scene(Setup(name, tuple(things), choice.seed))
    return state_view(companion)


async def _preset(name: str, seed: int, field: str) -> Sequence[Thing]:
    if name not in PRESETS:
        raise refusal(404, field, f"there is no such preset. Use one of: {', '.join(PRESETS)}.")
    return await asyncio.to_thread(load_scene, name, seed=seed)


async def _read(scene: Json) -> Sequence[Thing]:
    try:
        return await asyncio.to_thread(parse_scene, scene)
    except SceneError as error:
        raise refusal(400, "scene", str(error)) from None
