"""The command, with a stand-in for TextWorld in a real worker. tests/peers has the real one."""

import json
import sys
from types import SimpleNamespace

import pytest

from app.cli.main import main
from app.evaluation import alfworld_games
from app.evaluation.alfworld_games import find_games
from app.extras.environment import Environment
from app.extras.installation import Presence
from tests.scripted_server import Fault, ScriptedServer

ENGINE = """
import json

def start(payload, report, file):
    global turns
    turns = iter(json.load(open(file))["turns"])
    return step(payload, report, "")

def step(payload, report, command):
    text, *admissible = next(turns)
    return {"observation": text, "admissible": admissible, "won": text == "Won."}
"""
OPENING = ["Your task is to: put a pen in bed.", "go to desk 1", "go to bed 1"]
WINNABLE = [
    OPENING,
    ["On the desk 1, you see a pen 1.", "examine desk 1", "take pen 1 from desk 1"],
    ["Won."],
]
HOPELESS = [OPENING, ["On the desk 1, you see nothing.", "examine desk 1"]]


@pytest.fixture
def data(tmp_path):
    games = {
        "a-Pen/1": {"solvable": True, "turns": WINNABLE},
        "a-Pen/2": {"solvable": True, "turns": WINNABLE},
        "a-Pen/3": {"solvable": False},
        "a-Pen/4": {},
        "a-Pen/5": None,
        "a-PenSliced/1": {"solvable": True},
        "b-Pen/1": {"solvable": True, "turns": HOPELESS},
        "with_movable_recep-Pen/1": {"solvable": True},
    }
    for name, game in games.items():
        (folder := tmp_path / "json_2.1.1" / "valid_unseen" / name).mkdir(parents=True)
        if game is not None:
            (folder / "game.tw-pddl").write_text(json.dumps(game))
    return tmp_path


@pytest.fixture
def run(data, monkeypatch, capsys):
    (data / "engine.py").write_text(ENGINE)
    monkeypatch.setattr(alfworld_games, "SCRIPT", data / "engine.py")
    monkeypatch.setattr(Environment, "presence", lambda _: Presence.PROVIDED)
    for name, value in {"LC_ALL": "C", "MUJOCO_GL": "disable", "OPENBLAS_NUM_THREADS": "1"}.items():
        monkeypatch.setenv(name, value)  # so that what `main` sets is undone

    def run(*options):
        monkeypatch.setattr(
            sys, "argv", ["deskhand", "eval", "alfworld", *map(str, ["--data", data, *options])]
        )
        return SimpleNamespace(status=main(), output=capsys.readouterr())

    return run


def test_games_are_found_as_alfworld_finds_them_and_the_types_take_turns(data):
    for folder in (data, data / "json_2.1.1"):
        assert [game.name for game in find_games(folder, "valid_unseen")] == ["a-Pen/1", "b-Pen/1", "a-Pen/2"]


def test_the_reports_and_the_log(run, data):
    result = run("--max-steps", 8, "--jobs", 2, "--json", "--out", data / "out")
    report = json.loads(result.output.out)
    assert (result.status, report["games"], report["won"], report["mean_steps"]) == (0, 3, 2, 4.0)
    assert json.loads((data / "out" / "alfworld.json").read_text()) == report
    assert "| All | 3 | 2 | 4.0 |" in (data / "out" / "alfworld.md").read_text()
    log = (data / "out" / "alfworld-failures.log").read_text()
    assert log.startswith("=== b-Pen/1: gave_up") and "> go to desk 1" in log and "a-Pen" not in log


def test_invalid_choices_and_a_failing_server_are_reported(run, monkeypatch):
    with ScriptedServer("no idea", Fault(401)) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        result = run("-n", 1, "--mode", "free", "--json")
    report = json.loads(result.output.out)
    assert (result.status, report["errors"], report["usage"]["invalid_choices"]) == (1, 1, 1)
    assert report["episodes"][0]["steps"] == [{"mode": "free", "invalid_choice": "no idea"}]
    assert "a-Pen" not in json.dumps([request.body for request in server.requests])


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        (["--data", "nowhere"], "alfworld-download"),
        (["--split", "train"], "one of: valid_unseen"),
        (["--mode", "guided"], "DESKHAND_MODEL"),
        (["--parser", "small"], "“small”"),
        (["--profile", "small"], "--mode offline"),
    ],
)
def test_what_is_missing_is_named_with_its_fix(run, options, fix):
    result = run(*options)
    assert (result.status, result.output.out, fix in result.output.err) == (2, "", True)


def test_a_damaged_game_and_a_missing_extra(run, data, monkeypatch):
    (data / "json_2.1.1/valid_unseen/a-Pen/1/game.tw-pddl").write_text("{")
    assert "Download the data again" in run().output.err
    monkeypatch.setattr(Environment, "presence", lambda _: Presence.ABSENT)
    assert "deskhand extras install alfworld" in run().output.err
