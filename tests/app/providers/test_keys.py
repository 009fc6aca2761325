import asyncio
import logging
import threading
import traceback
from typing import get_args

import pytest
from keyring.backends import fail

from app.core.wording import Wording
from app.providers import client as clients
from app.providers.client import ModelError
from app.providers.presets import PRESETS
from app.providers.profiles import chat_model
from app.storage.secrets import SecretsError, delete_key, load_key, save_key
from app.storage.settings import ModelSettings, PresetName, Settings
from robot.phrase import Language
from tests.app.providers.helpers import KEY, complete, failure, stream
from tests.app.providers.keyrings import use_keyring
from tests.scripted_server import Fault, Raw, Reply, ScriptedServer


@pytest.fixture
def elsewhere():
    with ScriptedServer("{}") as running:
        yield running


def key_sent(server):
    return server.requests[-1].headers.get("authorization", "").removeprefix("Bearer ")


def test_every_preset_can_be_named_in_the_settings():
    assert tuple(PRESETS) == get_args(PresetName)
    assert all(preset.base_url.startswith("https://") for preset in PRESETS.values() if preset.needs_key)


def test_a_key_is_saved_loaded_and_deleted():
    save_key("我的", f" {KEY}\n")
    assert (load_key("我的"), load_key("other")) == (KEY, None)
    assert KEY not in repr(load_key("我的"))
    delete_key("我的")
    delete_key("我的")
    assert load_key("我的") is None


def test_each_home_has_its_own_keys(monkeypatch, tmp_path):
    save_key("test", KEY)
    monkeypatch.setenv("DESKHAND_HOME", str(tmp_path))
    assert load_key("test") is None


def test_without_a_keyring_the_variable_is_named_and_keyless_servers_work(server, monkeypatch):
    use_keyring(monkeypatch, fail.Keyring())
    with pytest.raises(SecretsError, match=r"no keyring.*OPENAI_API_KEY"):
        save_key("test", KEY)
    assert failure(complete, chat_model(server.settings(preset="qwen"))) == "no_keyring"
    server.queue("{}")
    assert complete(chat_model(server.settings())).text == "{}"


def test_the_saved_key_is_read_off_the_loop_and_sent(server, ring):
    save_key("test", KEY, server.url)
    server.queue("{}")
    complete(chat_model(server.settings()))
    assert key_sent(server) == KEY
    assert ring.readers and threading.main_thread() not in ring.readers


@pytest.mark.parametrize(
    ("key", "cause"), [(None, "no_key"), ("sk-密钥", "bad_key"), ("sk\nX: y", "bad_key")]
)
def test_a_missing_or_garbled_key_sends_nothing(server, key, cause):
    if key:
        save_key("test", key, server.url)
    assert failure(complete, chat_model(server.settings(preset="openai"))) == cause
    assert server.requests == []


@pytest.mark.parametrize("variables", [[], ["OPENAI_API_KEY"], ["OPENAI_API_KEY", "OPENAI_BASE_URL"]])
def test_other_programs_variables_turn_no_model_on(server, monkeypatch, variables):
    for name in variables:
        monkeypatch.setenv(name, server.url if "URL" in name else KEY)
    assert chat_model(Settings()) is None


def test_the_environment_overrides_the_chat_profile(server, elsewhere, monkeypatch):
    save_key("test", "sk-the-saved-one", server.url)
    for name, value in {**elsewhere.environment(), "DESKHAND_MODEL": "other", "OPENAI_API_KEY": KEY}.items():
        monkeypatch.setenv(name, value)
    client = chat_model(server.settings(confirm_readings=False))
    complete(client)
    assert (key_sent(elsewhere), elsewhere.requests[0].body["model"]) == (KEY, "other")
    assert client.confirm_readings


def test_a_profile_asked_for_by_name_is_not_overridden(server, elsewhere, monkeypatch):
    for name, value in {**elsewhere.environment(), "OPENAI_API_KEY": KEY}.items():
        monkeypatch.setenv(name, value)
    settings = Settings(models=ModelSettings(profiles={"mine": server.profile()}))
    server.queue("{}")
    complete(chat_model(settings, "mine"))
    assert (key_sent(server), elsewhere.requests) == ("", [])
    assert chat_model(settings, "absent") is None


def test_what_the_environment_holds_for_openai_goes_to_no_other_server(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Token: {KEY}")
    server.queue("{}")
    complete(chat_model(server.settings()))
    assert KEY not in repr(server.requests)


def test_a_saved_key_does_not_follow_an_overridden_address(server, elsewhere, monkeypatch):
    save_key("test", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", elsewhere.url)
    complete(chat_model(server.settings(preset="deepseek")))
    assert key_sent(elsewhere) == ""


@pytest.mark.parametrize("is_address_given", [True, False])
def test_a_saved_key_does_not_follow_an_edited_address(server, elsewhere, is_address_given):
    save_key("test", KEY, server.url if is_address_given else None)
    server.queue("{}")
    complete(chat_model(server.settings()))
    assert failure(complete, chat_model(elsewhere.settings())) == "other_key"
    save_key("renamed", load_key("test"), elsewhere.url)
    tested = asyncio.run(clients.test_connection(elsewhere.profile(), load_key("renamed")))
    assert (tested.key, elsewhere.requests) == ("model.error.other_key", [])


def test_a_redirect_is_not_followed(server, elsewhere):
    server.queue(Raw("", 307, {"Location": f"{elsewhere.url}/chat/completions"}))
    assert failure(complete, chat_model(server.settings())) == "wrong_address"
    assert elsewhere.requests == []


@pytest.mark.parametrize("call", [complete, stream])
@pytest.mark.parametrize(
    "echo",
    [
        Fault(401, f"Incorrect API key: {KEY[:12]}***"),
        Fault(500, f"{'.' * 185} {KEY}"),
        Raw(f"Bad gateway for {KEY}", 502, {"X-Echo": KEY}),
        Raw(f'{{"choices": "{KEY}"}}'),
        Reply(f"Your key is {KEY}", "length"),
    ],
)
def test_a_key_that_the_server_echoes_reaches_no_error_and_no_log(server, caplog, call, echo):
    caplog.set_level(logging.DEBUG)
    save_key("test", KEY, server.url)
    server.queue(echo)
    with pytest.raises(ModelError) as caught:
        call(chat_model(server.settings()))
    error = caught.value
    shown = [Wording(Language.ENGLISH).say(error.reason), error.reason, error.exchanges, caplog.text]
    assert KEY[:12] not in repr([shown, traceback.format_exception(error)])


def test_a_key_in_a_prompt_or_a_reply_is_hidden_even_in_pieces(server):
    save_key("test", KEY, server.url)
    server.queue(f"It is {KEY}.", Reply(f"It is {KEY}, sk-ip it.", piece=3))
    client = chat_model(server.settings())
    assert KEY not in repr([complete(client, [{"role": "user", "content": KEY}]), client.describe()])
    assert "".join(stream(client)) == "It is [key], sk-ip it."


def test_a_placeholder_key_does_not_garble_replies(server):
    save_key("test", "x", server.url)
    server.queue('"gray_box"')
    assert complete(chat_model(server.settings())).text == '"gray_box"'
