from PIL import Image

from tests.app.cli.command import as_json, complaint, deskhand
from tests.app.core.watching.monitor import drawn


def test_a_replay_gives_the_gates_verdicts_and_the_users_rules(tmp_path):
    for name, lines in {"9": (), "10": (), "11": ("BUILD FAILED",), "12": ("BUILD FAILED",)}.items():
        drawn(*lines).save(tmp_path / f"shot {name}.PNG", "PNG")
    (tmp_path / "notes.txt").write_text("not a picture")
    assert "proactive_vision_checks_total" in deskhand("watch", "replay", tmp_path, "--metrics").stdout
    as_json("do", "when the screen says build failed, put the red cube on the pad")
    report = as_json("watch", "replay", tmp_path)
    ((rule, keywords),) = report["rules"].items()
    assert keywords == ["build failed"]
    assert [tuple(frame.values()) for frame in report["runs"][0]["frames"]] == [
        ("shot 9.PNG", False, []),
        ("shot 10.PNG", False, []),
        ("shot 11.PNG", True, [rule]),
        ("shot 12.PNG", False, []),
    ]


def test_a_corrupt_or_oversized_picture_is_named(tmp_path):
    assert "no pictures" in complaint("watch", "replay", tmp_path)
    picture = tmp_path / "a.png"
    Image.new("1", (9000, 9000)).save(picture)
    assert "a.png is too large" in complaint("watch", "replay", tmp_path)
    drawn("hello").save(picture)
    picture.write_bytes(picture.read_bytes()[:300])
    assert "a.png is damaged" in complaint("watch", "ask", "what is it?", picture)
    assert as_json("watch", "sent") == {"sent": []}
