"""The inbox, from a real file to a real Companion and back."""

import asyncio
import json
from contextlib import asynccontextmanager

from app.core.bus import bus
from app.gateways.gateway import Health
from app.gateways.inbox.gateway import InboxGateway, inbox_path
from app.storage.sections.inbox import InboxSettings
from tests.app.core.harness import Harness, in_a_loop

GLASS = "put the glass in the box"  # waits for an approval, and so holds up its queue
QUESTION = "what are you holding?"


class Inbox(Harness):
    def __init__(self, path=""):
        super().__init__()
        settings, self.standings = InboxSettings(enabled=True, path=path), []
        self.path = inbox_path(settings)
        self.gateway = InboxGateway(self.companion, settings, self.standings.append)
        self.companion.offer_to_ask()

    def write(self, *commands):
        with self.path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(c if isinstance(c, dict) else {"text": c}) + "\n" for c in commands)

    async def soon(self, condition):
        while not condition():  # noqa: ASYNC110 - it waits for a file
            await asyncio.sleep(0.005)

    async def results(self, count):
        path = self.path.with_name("inbox.results.jsonl")
        await self.soon(lambda: path.exists() and path.read_bytes().count(b"\n") >= count)
        return sorted(map(json.loads, path.read_bytes().splitlines()), key=lambda result: result["line"])

    async def statuses(self, count):
        return [result.get("status") for result in await self.results(count)]


@asynccontextmanager
async def opened(path=""):
    inbox = Inbox(path)
    await inbox.gateway.start()
    try:
        await inbox.soon(lambda: inbox.standings)
        yield inbox
    finally:
        await inbox.gateway.close()


@in_a_loop
async def test_each_line_gets_its_outcome_and_a_restart_repeats_none():
    asked = {"text": QUESTION, "id": "a"}
    async with opened() as inbox:
        inbox.write(asked, asked, {**asked, "text": "wave"}, {"txt": "wave"}, {"text": "wave", "expires": 1})
        first, again, clash, bad, late = await inbox.results(5)
    assert (first["status"], first["id"], again["reply"]) == ("answered", "a", first["reply"])
    assert len(inbox.replies) == 1
    assert "already used" in clash["error"]
    assert bad["error"].startswith("Line 4 was skipped: text: Field required")
    assert late["status"] == "cancelled"

    inbox.write("wave")  # while it is off
    async with opened() as inbox:
        inbox.write(QUESTION)
        assert [result["line"] for result in await inbox.results(6)] == [1, 2, 3, 4, 5, 7]


@in_a_loop
async def test_a_full_bus_loses_nothing(monkeypatch):
    monkeypatch.setattr(bus, "MOST_WAITING", 2)
    async with opened() as inbox:
        inbox.write(*({"text": QUESTION, "id": number} for number in range(6)))
        assert [result["id"] for result in await inbox.results(6)] == list("012345")
        assert await inbox.statuses(6) == ["answered"] * 6


@in_a_loop
async def test_stop_passes_a_full_bus_and_drops_what_waits_wherever_it_comes_from(monkeypatch):
    monkeypatch.setattr(bus, "MOST_WAITING", 2)
    async with opened() as inbox:
        inbox.write(GLASS, *[QUESTION] * 3)
        await inbox.soon(lambda: inbox.companion.tasks and len(inbox.companion.bus.open_receipts) == 2)
        inbox.write("stop", QUESTION)
        assert await inbox.statuses(6) == [*["cancelled"] * 4, "done", "answered"]

        await inbox.companion.reset()
        inbox.write(GLASS, *[QUESTION] * 3)
        await inbox.soon(lambda: inbox.companion.tasks and len(inbox.companion.bus.open_receipts) == 2)
        inbox.companion.stop()
        assert (await inbox.statuses(10))[6:] == ["cancelled"] * 4
    assert not inbox.moved


@in_a_loop
async def test_a_missing_folder_is_reported_and_what_it_brings_is_old(tmp_path):
    (tmp_path / "away").mkdir()
    (tmp_path / "away" / "inbox.jsonl").write_text('{"text": "wave"}\n')
    async with opened(str(tmp_path / "drive" / "inbox.jsonl")) as inbox:
        assert inbox.standings[-1].health is Health.DOWN
        (tmp_path / "away").rename(tmp_path / "drive")
        await inbox.soon(lambda: inbox.standings[-1].health is Health.UP)
        inbox.write(QUESTION)
        assert [result["text"] for result in await inbox.results(1)] == [QUESTION]
