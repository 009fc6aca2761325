import pytest

from tests.app.cli.command import as_json, complaint, deskhand
from tests.learned import promote

pytestmark = pytest.mark.journey


def test_versions_are_listed_measured_and_rolled_back(deskhand_home):
    promote(deskhand_home)
    listed = as_json("learn", "list")
    assert listed["in_use"] == 1 and listed["versions"][0]["figures"]["alone"] == 99
    assert as_json("learn", "eval", "-n", 2, "--seed", 50_000)["picked"] == 2
    assert deskhand("learn", "rollback").stdout.startswith("The scripted pick is in use")
    assert "no learned pick 9" in complaint("learn", "use", 9)
    assert "No learned pick is in use" in complaint("eval", "motion", "--learned")
