import re
import tomllib

import pytest

import resources
from robot.language.chart import Chart
from robot.language.grammar import GrammarError, read_grammar
from robot.language.lexicon import lexicon
from robot.language.parser import grammar
from robot.world.things import COLORS, Kind


def readings(text, sentence):
    words = sentence.split()
    chart = Chart(words, [{} for _ in words], lambda start, end: "")
    matches = read_grammar(text, {}, {}).rules["start"].attempt(chart, 0)
    return [(cost, features) for end, cost, features in matches if end == len(words)]


def test_the_notation():
    text = "start:\n    go [very] <way:side>* ~2  # a comment\nside:\n    left {x=l} | right {x=r}"
    assert readings(text, "go left right") == [(2, (("way", "l"), ("way", "r")))]
    assert readings(text, "go very") == [(2, ())]
    assert readings(text, "go up") == []


def test_rules_of_one_name_add_up():
    assert readings("start:\n    a <start>\nstart:\n    b", "a a b")


@pytest.mark.parametrize(
    ("text", "named"), [("start: (a | b", "start"), ("start: <gone>", "gone"), ("a = b: c", "b")]
)
def test_a_malformed_grammar_names_its_fault(text, named):
    with pytest.raises(GrammarError, match=named):
        read_grammar(text, {}, {})


def test_every_rule_is_used():
    text = "".join(
        file.read_text(encoding="utf-8") for file in (resources.ROOT / "lexicons").rglob("*.grammar")
    )
    assert set(grammar().rules) - set(re.findall(r"<(?:\w+:)?(\w+)>", text)) == {"message", "gist", "choice"}


def test_the_lexicon_covers_the_world():
    assert set(lexicon().colors.values()) == set(COLORS)
    assert all(lexicon().nouns[(kind.value,)].exact == {kind} for kind in Kind)
    assert {kind for noun in lexicon().nouns.values() for kind in noun.kinds} == set(Kind)


def test_both_languages_have_the_same_phrases():
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(each) for key, each in value.items()}
        return set(re.findall(r"\{(\w+)\}", value))

    files = (resources.ROOT / "translations" / language / "language.toml" for language in ("en", "zh"))
    english, chinese = (shape(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files)
    assert english == chinese
