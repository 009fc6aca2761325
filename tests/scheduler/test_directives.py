import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler.heartbeat.directives import Directive, Verb, Verdict, read_verdict


@pytest.mark.parametrize(
    "line",
    [
        "[ADD_ITEM] buy milk",
        "   [ADD_ITEM]   buy milk  \r",
        "- **[ADD_ITEM]** buy milk",
        "2. `[add_item]`: buy milk",
        "ADD_ITEM: buy milk",
        "【ADD_ITEM】buy milk",
        "[ADD\\_ITEM] “buy milk”",
        "[ADD_ITEM: buy milk]",
        "```\n[ADD ITEM] [buy milk]\n```",
        "[ADD_ITEM] buy milk HEARTBEAT_OK",
    ],
)
def test_a_directive_is_read_however_it_is_dressed(line):
    assert read_verdict(line, 300) == Verdict((Directive(Verb.ADD, "buy milk"),), "")


def test_a_bare_directive_does_not_swallow_the_next_line():
    assert read_verdict("[ADD_ITEM]\nYour tea is ready.", 300) == Verdict((), "Your tea is ready.")


def test_directives_may_share_a_line_with_each_other_and_with_prose():
    verdict = read_verdict("Well done. [DONE_ITEM] [a1] [DISMISS_ITEM] b2 ", 300)
    assert verdict == Verdict((Directive(Verb.DONE, "a1"), Directive(Verb.DISMISS, "b2")), "Well done.")


@pytest.mark.parametrize(
    "reply",
    [
        "HEARTBEAT_OK",
        "**HEARTBEAT\\_OK**.",
        "All is well. heartbeat_ok",
        "好的。\nHEARTBEAT OK",
        "Heartbeat OK.",
        "HEARTBEAT: OK",
    ],
)
def test_the_all_clear_is_silent(reply):
    assert read_verdict(reply, 300) == Verdict((), "")


def test_a_long_remark_is_kept_without_the_all_clear():
    assert read_verdict("word " * 20 + "HEARTBEAT_OK", 50).remark == ("word " * 20).strip()


@given(st.lists(st.sampled_from(["HEART", "BEAT_OK", "HEARTBEAT_OK", "[ADD_ITEM]", "\n", "*", "news " * 20])))
def test_no_marker_ever_shows(pieces):
    verdict = read_verdict("".join(pieces), 50)
    for text in (verdict.remark, *(each.argument for each in verdict.directives)):
        assert "HEARTBEAT_OK" not in text and "ADD_ITEM" not in text
