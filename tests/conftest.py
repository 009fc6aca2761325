"""Keeps every test away from the user's own data, keyring and language model."""

import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

# These share the screen and its focus, or run on real time, so one worker takes them all.
REAL_TIME = ("tests/app/ui/", "tests/app/cli/test_chat.py", "tests/robot/arm/test_process.py")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(REAL_TIME):
            item.add_marker(pytest.mark.xdist_group("real_time"))


def pytest_runtest_setup(item):
    """Any other test gives way to those."""
    if "PYTEST_XDIST_WORKER" in os.environ and os.name == "posix" and not item.nodeid.startswith(REAL_TIME):
        os.nice(max(10 - os.nice(0), 0))


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Also covers fixtures that outlive a test, which start before `deskhand_home`."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("OPENAI_") or name == "DESKHAND_MODEL"]:
            patch.delenv(name)
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.setenv("DESKHAND_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("HF_LEROBOT_CALIBRATION", str(tmp_path_factory.mktemp("lerobot")))
        yield


@pytest.fixture(autouse=True)
def deskhand_home(tmp_path_factory, monkeypatch):
    """An empty DESKHAND_HOME for this test alone."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("DESKHAND_HOME", str(home))
    return home
