"""The API of a Companion on virtual time, called without a socket."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx2

from app.gateways.http.api import behind_guard, make_api
from app.gateways.http.context import Context
from app.gateways.openclaw.service import OpenClaw
from app.gateways.web.tokens import read_or_make_token
from app.storage.settings import Settings

_made = []  # it is slow to make, so the tests share one


def stand_in_gateways(companion, **tables):
    """The real ones would also open the command line's channel."""

    def change_settings(settings):
        gateways.settings = settings
        companion.configure(settings)

    gateways = SimpleNamespace(standings={}, window=None, change_settings=change_settings)
    gateways.openclaw = OpenClaw(companion)
    change_settings(Settings.model_validate(tables))
    return gateways


class Caller(httpx2.AsyncClient):
    def __init__(self, gateways, url="http://localhost", **options):
        headers = {"Authorization": f"Bearer {read_or_make_token()}"}
        super().__init__(base_url=url, headers=headers, trust_env=False, verify=False, timeout=60, **options)
        self.gateways = gateways

    async def call(self, path, expected=200, method="POST", **body):
        reply = await self.request(method, path, json=body or None)
        assert reply.status_code == expected, reply.text
        return reply.json()

    async def read(self, path, expected=200):
        return await self.call(path, expected, "GET")

    async def fault(self, path, expected=400, **body):
        """The field that the refusal names."""
        return (await self.call(path, expected, **body))["detail"].partition(":")[0]


@asynccontextmanager
async def api_of(companion, **tables):
    gateways = stand_in_gateways(companion, **tables)
    context = Context(companion, gateways, asyncio.get_running_loop(), "")
    if not _made:
        _made.append(make_api(context, gateways.openclaw))
    _made[0].state.context = context
    transport = httpx2.ASGITransport(behind_guard(_made[0], gateways.settings.http))
    async with Caller(gateways, transport=transport) as caller:
        yield caller
    context.close()
