"""Whether Deskhand is there, and how its parts are."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.core.events import Activity
from app.gateways.gateway import Health
from app.gateways.http.context import Context, Shared, on_companion_loop
from app.gateways.http.errors import say
from app.gateways.http.shapes import ArmState
from app.gateways.views import state_view
from app.providers.client import ChatClient
from app.providers.profiles import chat_model, vision_model
from app.storage.database import Database, StorageError

router = APIRouter(tags=["health"])


class Alive(BaseModel):
    status: Literal["ok"]


class StorageHealth(BaseModel):
    ok: bool = Field(description="Whether the database is a file, and answers.")
    detail: str


class ModelHealth(BaseModel):
    """The names of the models that are chosen. Neither is called to find out whether it answers."""

    chat: str | None
    vision: str | None


class GatewayHealth(BaseModel):
    health: Health
    detail: str


class WebhookHealth(BaseModel):
    sent: int
    waiting: int
    dropped: int
    trouble: str | None


class FullHealth(BaseModel):
    status: Literal["ok", "degraded"]
    arm: ArmState
    storage: StorageHealth
    model: ModelHealth
    gateways: dict[str, GatewayHealth]
    webhook: WebhookHealth | None


@router.get("/health")
async def health() -> Alive:
    """The only route that needs no token."""
    return Alive(status="ok")


@router.get("/health/full")
@on_companion_loop
async def full_health(context: Shared) -> FullHealth:
    """Degraded means that the arm is halted or lost, or the storage, a gateway or the webhook has trouble."""
    companion, settings = context.companion, context.gateways.settings
    arm, storage = ArmState.model_validate(state_view(companion)), _storage(companion.database)
    webhook = WebhookHealth.model_validate(context.webhook, from_attributes=True) if context.webhook else None
    gateways = _gateways(context)
    is_degraded = (
        arm.activity in (Activity.HALTED, Activity.LOST)
        or not storage.ok
        or any(each.health is Health.DOWN for each in gateways.values())
        or (webhook is not None and webhook.trouble is not None)
    )
    return FullHealth(
        status="degraded" if is_degraded else "ok",
        arm=arm,
        storage=storage,
        model=ModelHealth(chat=_name_of(chat_model(settings)), vision=_name_of(vision_model(settings))),
        gateways=gateways,
        webhook=webhook,
    )


def _storage(database: Database) -> StorageHealth:
    if database.is_in_memory:
        return StorageHealth(ok=False, detail="There is no database file, so nothing is kept.")
    try:
        database.outside_changes()
    except StorageError as error:
        return StorageHealth(ok=False, detail=str(error))
    return StorageHealth(ok=True, detail="")


def _gateways(context: Context) -> dict[str, GatewayHealth]:
    return {
        name: GatewayHealth(health=standing.health, detail=say(standing.detail) if standing.detail else "")
        for name, standing in context.gateways.standings.items()
    }


def _name_of(model: ChatClient | None) -> str | None:
    return None if model is None else str(model.describe()["model"])
