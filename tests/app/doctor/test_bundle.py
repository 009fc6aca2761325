import asyncio
import json
import logging
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.core.events import Message, Role
from app.doctor.bundle import save_bundle
from app.doctor.findings import Check, Status, found
from app.doctor.redaction import Redactor
from app.gateways.redis.password import save_password
from app.gateways.web.tokens import renew_token
from app.storage import paths
from app.storage.database import Database
from app.storage.secrets import save_key
from app.storage.settings import Settings
from tests.app.providers.keyrings import MemoryKeyring, use_keyring

RECORD = "2026-01-02 03:04:05,678 WARNING [12] app.part: "


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("cannot reach redis://:hun@ter2@cache:6379/0", "cannot reach redis://***@cache:6379/0"),
        ("POST https://hooks.example/T1/hunter2 failed", "POST https://hooks.example/*** failed"),
        ("GET http://127.0.0.1:8001/v1?sig=hunter2", "GET http://127.0.0.1:8001/***"),
        ("asked http://127.0.0.1:11434/v1.", "asked http://127.0.0.1:11434/v1."),
        ("Authorization: Bearer hunter2", "Authorization: ***"),
        ("sent bearer hunter2 again", "sent bearer *** again"),
        ("ran it with --api-key hunter2", "ran it with --api-key ***"),
        ("DB_PASSWORD=two words", "DB_PASSWORD=***"),
        ("refused sk-abcdefghijkl", "refused ***"),
        ("token " + "a1" * 24, "token ***"),
        ("got iVBORw0KGgo" + "A/+b" * 900, "got ***"),
        ("speed: 'cut short by the limit is not allowed", "speed: ***"),
        ("it's “my words”, isn't it", "it's ***, isn't it"),
        ("Control: KeyError: my words", "Control: KeyError"),
        (f"cannot read {Path.home()}/x", "cannot read ~/x"),
    ],
)
def test_a_secret_is_known_by_its_shape(line, left):
    assert Redactor(()).log(RECORD + line) == f"{RECORD}{left}\n"


def test_the_bundle_holds_no_planted_secret_and_still_tells_what_happened(monkeypatch, tmp_path):
    use_keyring(monkeypatch, MemoryKeyring())
    settings = Settings.model_validate(
        {
            "models": {"profiles": {"mine": {"base_url": "https://me:urlpass@llm.example/v1?k=urlquery"}}},
            "http": {"webhook": "https://hooks.example/services/hookpath"},
            "heartbeat": {"prompt": "mind my diet"},
            "screen": {"excluded_windows": ["my bank"]},
        }
    )
    save_key("mine", "ringkey")
    save_password(settings.redis.url, "redispass")
    monkeypatch.setenv("OPENAI_API_KEY", "envkey")
    known = ["ringkey", "redispass", "envkey", renew_token(), "call the clinic", "给诊所打电话"]
    with closing(Database(paths.database_path())) as database:
        for text in known[-2:]:
            database.add_message(Message("main", Role.USER, text, datetime.now(UTC)))

    try:
        raise ValueError("cleared words\nSecondline")
    except ValueError as error:
        trace = logging.Formatter().formatException((ValueError, error, error.__traceback__))
    log = paths.log_path()
    log.parent.mkdir()
    text = "".join(f"{RECORD}a server said {each} to us\n" for each in known) + f"{RECORD}Failed\n{trace}\n"
    for name in (log.name, f"{log.name}.1"):
        log.with_name(name).write_text(text, encoding="utf-8")
    log.with_name("screen.png").write_bytes(b"\x89PNG")
    report = {Check.MODEL: [found(Status.PROBLEM, "crashed", cause="it said ringkey")]}

    asyncio.run(save_bundle(tmp_path / "bundle.zip", report, settings))

    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        parts = {name: bundle.read(name).decode() for name in bundle.namelist()}
    logs = {"logs/deskhand.log", "logs/deskhand.log.1"}
    assert parts.keys() == {"findings.json", "system.json", "settings.json", *logs}
    others = ["urlpass", "urlquery", "hookpath", "my diet", "my bank", "cleared words", "Secondline"]
    assert [each for each in known + others if each in "".join(parts.values())] == []
    lines = parts["logs/deskhand.log"].splitlines()
    assert lines[: len(known)] == [f"{RECORD}a server said *** to us"] * len(known)
    assert "test_bundle.py" in lines[-2]
    assert lines[-1] == "ValueError"
    assert "llm.example" in json.loads(parts["settings.json"])["models"]["profiles"]["mine"]["base_url"]
    assert json.loads(parts["findings.json"])["sound"] is False
