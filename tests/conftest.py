"""Keeps every test away from the user's own data, keyring and language model."""

import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Also covers fixtures that outlive a test, which start before `deskhand_home`."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OPENAI_") or name == "DESKHAND_MODEL"]:
            patch.delenv(name)
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("DESKHAND_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def deskhand_home(tmp_path_factory, monkeypatch):
    """An empty DESKHAND_HOME for this test alone."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DESKHAND_HOME", str(home))
    return home
