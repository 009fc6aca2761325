"""Joins the link to Redis, which has a thread of its own, to the Companion's loop."""

from __future__ import annotations

import asyncio
import logging
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass

from app.core.companion import Companion
from app.gateways.gateway import Health, Report, Standing
from app.gateways.redis.entries import Entry, Result
from app.gateways.redis.intake import Intake
from app.gateways.redis.link import Link
from app.storage.database import Database
from app.storage.paths import log_path
from app.storage.records import Memo
from app.storage.sections.redis import RedisSettings
from robot.phrase import Phrase

log = logging.getLogger(__name__)

_PATIENCE = 5.0  # s for the thread to end; it may be waiting for the keyring to be unlocked


@dataclass(frozen=True)
class _Consumer:
    version: int = 1
    name: str = ""


def _consumer_name(database: Database) -> str:
    """Kept beside the ledger, which alone knows whether what this consumer read was carried out."""
    memo = Memo(database, "gateways.redis", _Consumer(), lambda error: log.warning("Storage: %s", error))
    memo.refresh()
    if not memo.value.name:
        memo.value = _Consumer(name=uuid.uuid4().hex)
    return memo.value.name


class RedisGateway:
    def __init__(self, companion: Companion, settings: RedisSettings, report: Report) -> None:
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._intake = Intake(companion, self._post)
        consumer = _consumer_name(companion.database)
        self._link = Link(settings, consumer, companion.clock, self._deliver, self._report_from_thread)
        self._link_loop = asyncio.SelectorEventLoop()  # not by the policy, which may be Qt's
        self._linking = self._link_loop.create_task(self._link.run())
        self._thread = threading.Thread(target=self._work, name="redis", daemon=True)

    async def start(self) -> None:
        self._thread.start()

    async def close(self) -> None:
        self._intake.close()
        with suppress(RuntimeError):  # the link has given up, and its loop is closed
            self._link_loop.call_soon_threadsafe(self._linking.cancel)
        await asyncio.to_thread(self._thread.join, _PATIENCE)

    def _post(self, results: list[Result]) -> None:
        with suppress(RuntimeError):
            self._link_loop.call_soon_threadsafe(self._link.post, results)

    # The rest runs on the link's thread.

    def _work(self) -> None:
        try:
            self._link_loop.run_until_complete(self._linking)
        except asyncio.CancelledError:
            pass
        except Exception:
            log.exception("The link to Redis failed")
            self._report_from_thread(Standing(Health.DOWN, Phrase("redis.crashed", log=log_path())))
        finally:
            self._link_loop.close()

    async def _deliver(self, entries: list[Entry]) -> None:
        taking = asyncio.run_coroutine_threadsafe(self._intake.take(entries), self._loop)
        await asyncio.shield(asyncio.wrap_future(taking))  # a lost connection must not cut a batch short

    def _report_from_thread(self, standing: Standing) -> None:
        self._loop.call_soon_threadsafe(self._report, standing)
