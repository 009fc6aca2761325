import pytest

from vision.frames import Region
from vision.reading.lines import Line
from vision.watching.rules import Rule, says


def lines(*texts):
    return [Line(text, Region(0, 20 * row, 200, 20)) for row, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("make: Build  failed.", "BUILD FAILED"),
        ("BUILDFAILED", "build failed"),
        ("BUlLD FA1LED", "build failed"),
        ("Build faiIed", "build failed"),
        ("ERR0R;", "error:"),
        ("ｅｒｒｏｒ", "Error"),
        ("3 errors", "error"),
        ("TypeError: x", "error"),
        ("OSError", "error"),
        ("E_ERROR", "error"),
        ("done 1OO %", "100%"),
        ("项目构建 失败了", "构建失败"),
        ("出现error了", "error"),
        ("错误：磁盘已满", "错误:"),
        ("can’t open", "can't"),
        ("g++ (exit [1])", "(exit [1]"),
    ],
)
def test_words_are_found_however_ocr_spells_them(text, words):
    assert says(text, words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("terror", "error"),
        ("TERROR", "error"),
        ("password", "pass"),
        ("fall", "fail"),
        ("FAIL", "fall"),
        ("wind", "win"),
        ("10 errors", "0 errors"),
        ("exit code 127", "exit code 1"),
        ("BUILD PASSED", "BUILD FAILED"),
        ("构建成功", "构建失败"),
        ("anything", ".*"),
        ("anything at all", " "),
    ],
)
def test_other_words_are_not(text, words):
    assert not says(text, words)


@pytest.mark.parametrize("needs_all", [False, True])
def test_a_rule_without_words_is_never_met(needs_all):
    rule = Rule("r", ("", "  "), needs_all)
    assert rule.is_empty
    assert not rule.is_met_by(lines("some text"))


def test_all_keywords_may_stand_on_different_lines():
    rule = Rule("r", ("deploy", "failed"), needs_all=True)
    assert rule.is_met_by(lines("Deploy", "it failed"))
    assert not rule.is_met_by(lines("Deploy", "it worked"))


def test_a_veto_beside_a_keyword_cancels_only_its_line():
    rule, seen = Rule("r", ("error",), vetoes=("0 errors", "dry run")), lines("0 errors", "error: no disk")
    assert rule.hits(seen) == seen[1:]
    assert not rule.is_vetoed_by(seen)
    assert rule.is_vetoed_by(lines("DRY RUN", "error: no disk"))


def test_neither_keywords_nor_vetoes_count_outside_the_area():
    rule = Rule("r", ("error",), vetoes=("dry run",), area=Region(0, 40, 100, 20))
    seen = lines("error one", "dry run", "error two")
    assert rule.hits(seen) == seen[2:]
    assert not rule.is_vetoed_by(seen)
