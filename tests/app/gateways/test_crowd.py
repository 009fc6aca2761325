"""Ten clients and a thousand commands, against `deskhand serve` and a real Redis."""

import asyncio
import re

import pytest

from app.gateways.local.client import Client, NoAppError
from app.storage.paths import settings_path
from tests.app.gateways.redis.test_crash import serving, until
from tests.crowd import Crowd, settings_for
from tests.redis_server import running_redis


def http_port():
    """Once all three gateways are up."""
    try:
        gateways = asyncio.run(Client().status())["gateways"]
    except NoAppError:
        return None
    if all(gateways[name]["health"] == "up" for name in ("http", "redis", "inbox")):
        return int(re.search(r"127\.0\.0\.1:(\d+)", gateways["http"]["detail"])[1])
    return None


@pytest.mark.journey
def test_none_is_lost_and_none_is_doubled(deskhand_home):
    with running_redis() as server:
        settings_path().write_text(settings_for(server.url))
        with serving():
            until(http_port)
            crowd = Crowd(deskhand_home, http_port(), server.url)
            ids = crowd.send_all(100)
            outcomes = crowd.wait_for_outcomes(ids)
            crowd.send_all(5)  # as clients do that have missed their answers
            last = crowd.send_all(1, prefix="last")
            assert len(crowd.wait_for_outcomes(last)) == 10
    assert len(ids) == 1000
    assert sorted(outcomes) == sorted((each, "scheduled") for each in ids)
    heard = crowd.times_heard()
    assert (len(heard), set(heard.values())) == (1010, {1})
