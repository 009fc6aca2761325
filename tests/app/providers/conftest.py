import pytest

from tests.app.providers.keyrings import MemoryKeyring, use_keyring
from tests.scripted_server import ScriptedServer


@pytest.fixture(autouse=True)
def ring(monkeypatch):
    return use_keyring(monkeypatch, MemoryKeyring())


@pytest.fixture
def server():
    with ScriptedServer() as running:
        yield running
