import pytest

from tests.app.gateways.openclaw.stand_in import StandIn


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    stand_in = StandIn(tmp_path / "stand-in", monkeypatch)
    yield stand_in
    stand_in.close()
