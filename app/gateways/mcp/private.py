"""A simulated desk of the server's own, on virtual time."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from app.core.origin import Origin
from app.gateways.mcp.server import Where
from app.gateways.tools.tool import Json
from app.storage.database import Database
from app.storage.settings import Settings
from robot.world.things import Thing

if TYPE_CHECKING:
    from app.core.companion import Companion
    from robot.arm.local import LocalArm


class PrivateDesk:
    """Implements `Workplace`. Many a client only lists the tools, so the first call loads the physics."""

    where: Where = "private"

    def __init__(
        self, things: Sequence[Thing], settings: Settings, database: Database, origin: Origin
    ) -> None:
        self._things, self._settings, self._database, self._origin = things, settings, database, origin
        self._companion: Companion | None = None
        self._making = asyncio.Lock()

    async def call(self, name: str, arguments: Json, client: str) -> Json:
        companion = await self._made()
        from app.gateways.mcp.hosted import Hosted

        return await Hosted(companion, asyncio.get_running_loop(), self._origin).call(name, arguments, client)

    async def _made(self) -> Companion:
        async with self._making:
            if self._companion is None:
                arm = await asyncio.to_thread(self._make_arm)
                from app.core.assembly import choose_models, headless_companion, record_episodes

                self._companion = headless_companion(arm, self._database)
                choose_models(self._companion, self._settings)
                record_episodes(self._companion, self._settings)
            return self._companion

    async def close(self) -> None:
        if self._companion is not None:
            from app.gateways.tools.looking import easel

            easel().close()
            await self._companion.close(park_arm=False)

    def _make_arm(self) -> LocalArm:
        from robot.arm.local import LocalArm

        return LocalArm(self._things, self._settings.arm.speed)
