from tests.app.cli.command import as_json, deskhand


def test_traces_can_be_listed_shown_summed_up_compared_and_replayed():
    as_json(
        "do",
        "put the red cube in the box",
        "do the same with the blue one",
        "put the pear in the box",
        exits=1,
    )
    listed = as_json("trace", "list")["traces"]
    assert [(each["id"], each["status"]) for each in listed] == [(3, "impossible"), (2, "done"), (1, "done")]
    assert "L1, allowed: pick up the blue cube" in deskhand("trace", "show", 2).stdout
    assert as_json("trace", "summary")["by_status"] == {"done": 2, "impossible": 1}
    assert "trace 3" in deskhand("trace", "compare", 1, 3).stdout
    original, replay = as_json("trace", "replay", 2)["traces"]
    assert (replay["id"], replay["reply"]) == (4, original["reply"])
    assert replay["phases"]["step"]["count"] == 2
