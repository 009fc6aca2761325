import json

import pytest

from app.storage.paths import settings_path
from app.storage.settings import ModelSettings, Settings
from app.storage.settings_file import save_settings
from tests.app.cli.command import as_json, complaint
from tests.scripted_server import Fault, ScriptedServer, move, reading

pytestmark = pytest.mark.journey

RED = {"scene": "default", "say": ["put the red cube in the box"], "expect": [["in", "red_cube", "box"]]}
ODD = RED | {"say": ["banish yon scarlet trinket"]}


def cases_file(folder, *cases):
    path = folder / "cases.jsonl"
    path.write_text("\r\n\r\n".join(map(json.dumps, cases)), encoding="utf-8-sig")
    return path


def test_every_motion_suite_passes_and_is_reported(tmp_path):
    report = as_json("eval", "motion", "-n", 3, "--seed", 7, "--out", tmp_path)
    assert {(each["right"], each["episodes"]) for each in report["summaries"]} == {(3, 3)}
    assert json.loads((tmp_path / "motion.json").read_text(encoding="utf-8")) == report
    assert "| dropped | 3/3 |" in (tmp_path / "motion.md").read_text(encoding="utf-8")


def test_the_matrix_is_as_expected():
    report = as_json("eval", "matrix")
    assert report["right"] == len(report["cells"]) >= 42


def test_a_sample_of_the_sentences_is_right_in_physics():
    (result,) = as_json("eval", "language", "-n", 60)["results"]
    assert result["total"] == {"right": 60, "missed": 0, "wrong": 0}


def test_profiles_are_compared_with_their_sources_and_exchanges_kept(tmp_path):
    right, wrong = (reading(move(name, "in", "gray_box")) for name in ("red_cube", "blue_cube"))
    with ScriptedServer(right) as good, ScriptedServer(wrong) as bad, ScriptedServer(Fault(401)) as locked:
        profiles = {"good": good.profile(), "bad": bad.profile(), "locked": locked.profile()}
        save_settings(settings_path(), Settings(models=ModelSettings(profiles=profiles)))
        chosen = [word for name in ("offline", *profiles) for word in ("--profile", name)]
        results = as_json("eval", "language", cases_file(tmp_path, RED, ODD), *chosen, exits=1)["results"]
    assert [[(case["source"], case["grade"]) for case in each["cases"]] for each in results] == [
        [("grammar", "right"), ("grammar", "missed")],
        [("grammar", "right"), ("model", "right")],
        [("grammar", "right"), ("model", "wrong")],
        [("grammar", "right"), ("fallback", "missed")],
    ]
    (exchange,) = results[1]["cases"][1]["exchanges"]
    assert (exchange["raw"], exchange["tokens_in"], results[1]["model"]["model"]) == (right, 11, "scripted")
    assert "scarlet" in exchange["messages"][-1]["content"]


def test_model_only_switches_the_grammar_off(tmp_path):
    with ScriptedServer(reading(move("red_cube", "in", "gray_box"))) as server:
        arguments = ("eval", "language", cases_file(tmp_path, RED), "--model-only")
        (result,) = as_json(*arguments, **server.environment())["results"]
    assert result["by_source"]["model"]["right"] == 1
    assert "needs a model" in complaint(*arguments)


@pytest.mark.parametrize(
    ("change", "named"),
    [({"say": []}, "'say'"), ({"expect": [["in", "pear", "box"]]}, "pear"), ({"scene": "moon"}, "moon")],
)
def test_a_bad_case_is_named_with_its_line(tmp_path, change, named):
    line = complaint("eval", "language", cases_file(tmp_path, RED, RED | change))
    assert "line 3" in line
    assert named in line
