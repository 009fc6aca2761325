"""The gateways follow the settings, and one in trouble harms no other."""

from app.gateways import host
from app.gateways.gateway import Health
from app.gateways.host import Gateways
from app.gateways.local.client import Client
from app.storage.settings import Settings
from tests.app.core.harness import Harness, in_a_loop


async def follow(gateways, **tables):
    gateways.configure(Settings.model_validate(tables))
    await gateways.settle()
    return {name: each.health for name, each in gateways.standings.items() if each.health is not Health.OFF}


@in_a_loop
async def test_gateways_start_restart_and_stop_with_their_tables(deskhand_home):
    app = Harness()
    gateways = Gateways(app.companion)
    assert await follow(gateways) == {"local": Health.UP}
    gateways.configure(Settings.model_validate({"inbox": {"enabled": True, "path": "never.jsonl"}}))
    for name in ("one.jsonl", "two.jsonl"):
        await follow(gateways, inbox={"enabled": True, "path": name})
        await app.until(lambda: gateways.standings["inbox"].health is Health.UP)
    assert {path.name for path in deskhand_home.glob("*.jsonl")} == {"one.jsonl", "two.jsonl"}

    changes = []
    gateways.on_change = lambda: changes.append(gateways.standings["inbox"].health)
    await follow(gateways, inbox={"enabled": True, "path": "two.jsonl"}, arm={"speed": 1.0})
    assert await follow(gateways) == {"local": Health.UP}
    assert changes == [Health.OFF]
    await gateways.close()
    assert await follow(gateways) == {}
    assert not await Client().is_running()


@in_a_loop
async def test_a_gateway_that_cannot_be_imported_harms_no_other(monkeypatch):
    monkeypatch.setitem(host.KINDS, "redis", "not_installed:Gateway")
    gateways = Gateways(Harness().companion)
    assert await follow(gateways, redis={"enabled": True}) == {"local": Health.UP, "redis": Health.DOWN}
    assert "not_installed" in (await Client().status())["gateways"]["redis"]["detail"]
    await gateways.close()
