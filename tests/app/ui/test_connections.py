"""The Connections page, and a gateway's task in the window, with a real HTTP server."""

import asyncio
import json
import socket

import httpx2
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from app.core.origin import Origin
from app.gateways.gateway import Health
from app.gateways.redis.password import load_password
from app.ui.connections.page import WAYS
from app.ui.controls import PhraseLabel
from tests.app.ui.helpers import cards, click, enter, notices, open_session, until

pytestmark = pytest.mark.usefixtures("english_system")


def open_way(session, name):
    dialog, page = session.window.settings_dialog, session.connections.page
    dialog.show()
    next(tab for tab in dialog.tabs if "Connections" in tab.text()).setChecked(True)
    page.choice.buttons[name].setChecked(True)
    return page.ways[name]


async def test_every_way_has_its_form_and_keeps_only_good_values():
    async with open_session() as session:
        for name in WAYS:
            assert not open_way(session, name).form.fields["enabled"].isChecked()
        way = open_way(session, "redis")
        url = way.form.fields["url"]
        url.field.selectAll()
        QTest.keyClicks(url.field, "redis://:secret@host/0\r")
        assert "take the password out" in url.remark.text()
        assert "secret" not in session.preferences.settings.redis.url
        way.trust.setChecked(True)
        assert session.companion.trust.until(Origin.REDIS) and not session.companion.trust.until(Origin.HTTP)
        click(open_way(session, "mcp").buttons["copy_config"])
        assert "mcp" in json.loads(QGuiApplication.clipboard().text())["mcpServers"]["deskhand"]["args"]

        password, address = open_way(session, "redis").form.password, session.preferences.settings.redis.url
        enter(password.field, "sesame")
        await until(lambda: "keyring" in password.remark.text())
        assert (load_password(address), password.field.text()) == ("sesame", "")
        click(password.forget)
        await until(lambda: load_password(address) is None)

        fields = open_way(session, "http").form.fields
        enter(fields["host_names"].field, "desk.lan,desk")
        assert session.preferences.settings.http.host_names == ["desk.lan", "desk"]
        session.preferences.change("http", port=8002, host_names=["lab"])
        assert (fields["port"].value(), fields["host_names"].field.text()) == (8002, "lab")


async def test_http_is_turned_on_and_its_task_is_shown_and_put_to_the_person():
    async with open_session() as session:
        standings, window = session.connections.gateways.standings, session.window
        with socket.create_server(("127.0.0.1", 0)) as squatter:
            port = squatter.getsockname()[1]
            session.preferences.change("http", port=port, enabled=True)
            await until(lambda: notices(window))
            assert str(port) in notices(window)[0]
        way = open_way(session, "http")
        assert way.health.text() == "Not working"
        for is_on in (False, True):
            way.form.fields["enabled"].setChecked(is_on)
            await session.connections.gateways.settle()
        await until(lambda: standings["http"].health is Health.UP)
        click(way.buttons["copy_token"])
        window.settings_dialog.hide()

        headers = {"Authorization": f"Bearer {QGuiApplication.clipboard().text()}"}
        request = {"json": {"text": "put the glass in the box"}, "headers": headers, "trust_env": False}
        reply = asyncio.create_task(
            asyncio.to_thread(httpx2.post, f"http://127.0.0.1:{port}/chat", timeout=30, **request)
        )
        await until(window.confirmation_dialog.isVisible)
        assert cards(window)[0].findChild(PhraseLabel).text() == "From HTTP"
        window.confirmation_dialog.reject()
        assert (await reply).json()["status"] == "cancelled"

        request["json"] = {"scene": "stacks"}
        loaded = await asyncio.to_thread(httpx2.post, f"http://127.0.0.1:{port}/scenes", **request)
        assert (loaded.status_code, window.desk_panel.title.text()) == (200, "Stacks")
