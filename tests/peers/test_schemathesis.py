"""Schemathesis makes requests from the OpenAPI description, and holds each reply against it."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.app.gateways.http.served import served

pytestmark = pytest.mark.peers

CONFIGURATION = Path(__file__).with_name("schemathesis.toml")


def test_the_api_keeps_to_its_description(deskhand_home, tmp_path):
    if "SCHEMATHESIS" not in os.environ:
        pytest.skip("Run tests/peers/schemathesis.sh")
    with served(deskhand_home, "requests_per_minute = 1000000") as (url, token):
        command = [os.environ["SCHEMATHESIS"], "--config-file", CONFIGURATION, "run", f"{url}/openapi.json"]
        result = subprocess.run(command, env=os.environ | {"TOKEN": token}, cwd=tmp_path, check=False)
    assert result.returncode == 0
    assert "Traceback" not in (deskhand_home / "logs" / "deskhand.log").read_text()
