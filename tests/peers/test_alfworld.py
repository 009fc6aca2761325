"""Real games in real TextWorld. alfworld.sh runs this."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli.evaluate import evaluate
from app.evaluation.alfworld_games import find_games
from app.extras.catalogue import ALFWORLD
from app.extras.environment import python_for
from robot.evaluation.alfworld.goal import read_goal
from robot.evaluation.alfworld.priors import household

pytestmark = [
    pytest.mark.peers,
    pytest.mark.skipif("ALFWORLD_HOME" not in os.environ, reason="tests/peers/alfworld.sh sets this up"),
]

FACTS = """
import json, alfworld
from alfworld.gen import constants, goal_library
print(json.dumps({
    "grammar": open(alfworld.ALFRED_TWL2_PATH).read(),
    "pddl_domain": open(alfworld.ALFRED_PDDL_PATH).read(),
    "kinds": [kind.lower() for kind in (*constants.OBJECTS, *constants.RECEPTACLES)],
    "templates": {name: goal["templates"] for name, goal in goal_library.gdict.items()},
}))
"""


@pytest.fixture
def package(deskhand_home, monkeypatch):
    monkeypatch.setenv("DESKHAND_HOME", os.environ["ALFWORLD_HOME"])
    return json.loads(subprocess.check_output([python_for(ALFWORLD), "-c", FACTS]))


@pytest.fixture
def games():
    """One of each task type."""
    return find_games(Path(os.environ["ALFWORLD_DATA"]), "valid_seen")[:6]


def test_every_kind_and_every_template_is_known(package, games):
    assert set(package["kinds"]) <= {*household().habits, *household().places}
    for game in games:
        for template in package["templates"][game.task_type]:
            for kind in package["kinds"]:
                goal = read_goal(template.format(obj=kind, recep=kind, toggle=kind))
                assert (goal.thing, goal.target) == (kind, kind)


def test_each_task_type_is_won_in_the_grammar_of_the_installed_package(package, games, tmp_path):
    for game in games:
        contents = json.loads(game.path.read_bytes())
        task = re.search(r'Your task is to: (.*?)\."', contents["grammar"])[1]
        contents["grammar"] = package["grammar"].replace("UNKNOWN GOAL", task)
        contents["pddl_domain"] = package["pddl_domain"]
        (folder := tmp_path / "json_2.1.1" / "valid_unseen" / game.name).mkdir(parents=True)
        (folder / game.path.name).write_text(json.dumps(contents))
    result = CliRunner().invoke(evaluate, ["alfworld", "--data", str(tmp_path), "--json"])
    report = json.loads(result.stdout)
    assert (report["won"], len(report["by_task_type"])) == (6, 6)
    assert report["episodes"][-1]["steps"][-1]["command"].startswith("move ")
