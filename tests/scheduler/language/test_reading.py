import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import resources
from app.core.wording import catalogue
from robot.language.parser import parse
from robot.language.request import Request
from robot.phrase import Language
from scheduler.conditions import Conditions, Hours, Presence
from scheduler.language.orders import DESK_CHANGED, KEEP_DELAY, AddItem, Doubt, Later
from scheduler.language.quantities import Fault
from scheduler.language.reading import LONGEST_ORDER, read_moment, read_order, read_trigger
from scheduler.triggers import Cron, Every, FileChange, Once, OnEvent
from tests.clock import BERLIN
from tests.scheduler.language.notation import NOW, noted

CASE_FILES = sorted(Path(__file__).with_name("cases").glob("*.txt"))


def cases(file):
    lines = file.read_text(encoding="utf-8").splitlines()
    return dict(line.split(" => ") for line in lines if line and not line.startswith("#"))


def local(*fields, fold=0):
    return datetime(*fields, tzinfo=BERLIN, fold=fold)


@pytest.mark.parametrize("file", CASE_FILES, ids=lambda file: file.stem)
def test_sentences_are_read_as_labelled(file):
    labelled = cases(file)
    assert len(labelled) >= 100
    assert {sentence: noted(read_order(sentence, NOW)) for sentence in labelled} == labelled


def test_the_arms_own_sentences_are_left_to_its_grammar():
    lines = (resources.ROOT / "evaluation" / "sentences.jsonl").read_text(encoding="utf-8").splitlines()
    sentences = {turn for line in lines for turn in json.loads(line)["say"] if isinstance(turn, str)}
    taken = {sentence for sentence in sentences if read_order(sentence, NOW)}
    assert len(sentences) > 1000
    assert taken <= {
        "put the red cube in the box at 5",
        "put the red cube in the box every day",
        "put the red cube in the box in 5 minutes",
        "put the red cube in the box tomorrow",
        "remind me to put the red cube in the box",
        "set a timer for 5 minutes",
        "五分钟后把红色方块放进盒子",
        "明天把红色方块放进盒子",
    }


@pytest.mark.parametrize("sentence", ["keep the cubes in the box", "keep the desk tidy", "保持方块在盒子里"])
def test_a_state_to_keep_becomes_a_job_that_the_grammar_reads(sentence):
    order = read_order(sentence, NOW)
    assert (order.trigger, order.keeps) == (OnEvent(DESK_CHANGED, KEEP_DELAY), True)
    assert isinstance(parse(order.words), Request)


def test_a_doubt_quotes_the_users_words_and_can_be_worded():
    assert read_order("Remind me on February 30 to pay", NOW) == Doubt(Fault.IMPOSSIBLE, "on February 30")
    assert read_order("昨天提醒我浇花", NOW) == Doubt(Fault.PAST, "昨天")
    assert all(fault in catalogue(language) for fault in Fault for language in Language)


def test_the_home_folder_is_expanded():
    order = read_order("when ~/Build.log changes, wave", NOW)
    assert order == Later("wave", FileChange(str(Path.home() / "Build.log")))


@pytest.mark.parametrize(
    ("now", "time", "due"),
    [
        (local(2027, 3, 1, 22, 0), "at 9", local(2027, 3, 2, 9, 0)),
        (local(2027, 3, 1, 22, 0), "at 12", local(2027, 3, 2, 0, 0)),
        (local(2027, 3, 1, 16, 0), "at 3", local(2027, 3, 2, 15, 0)),
        (local(2027, 3, 1, 1, 0), "at 3", local(2027, 3, 1, 3, 0)),
        (local(2027, 3, 1, 1, 0), "tonight at 2", local(2027, 3, 1, 2, 0)),
        (local(2027, 1, 31, 12, 0), "in a month", local(2027, 2, 28, 9, 0)),
        (local(2027, 4, 1, 12, 0), "on the 31st", local(2027, 5, 31, 9, 0)),
        # The clocks go forward at 02:00 on 28 March, and back at 03:00 on 31 October.
        (local(2027, 3, 28, 1, 30), "in an hour", local(2027, 3, 28, 3, 30)),
        (local(2027, 3, 27, 12, 0), "tomorrow at 9", local(2027, 3, 28, 9, 0)),
        (local(2027, 3, 27, 12, 0), "tomorrow at 2:30am", local(2027, 3, 28, 3, 30)),
        (local(2027, 10, 31, 2, 30), "in an hour", local(2027, 10, 31, 2, 30, fold=1)),
        (local(2027, 10, 31, 2, 10, fold=1), "at 2:30am", local(2027, 10, 31, 2, 30, fold=1)),
    ],
)
def test_a_time_depends_on_when_it_is_said(now, time, due):
    assert read_order(f"remind me {time} to go", now).due.astimezone(UTC) == due.astimezone(UTC)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-01 09:00", local(2027, 3, 1, 9, 0)),
        ("2027-03-05T09:00Z", local(2027, 3, 5, 10, 0)),
        ("2027/3/5 9:00", local(2027, 3, 5, 9, 0)),
        ("Tomorrow", local(2027, 3, 2, 9, 0)),
        ("today at 11:00", local(2027, 3, 1, 11, 0)),
        ("17", local(2027, 3, 1, 17, 0)),
        ("下周三下午三点半", local(2027, 3, 10, 15, 30)),
        *(
            (text, None)
            for text in ("", "soon", "2027-02-30 09:00", "every hour", "tomorrow wave", "0 9 * * *")
        ),
        ("9999-12-31 23:59-12:00", None),
    ],
)
def test_a_field_holds_one_moment(text, moment):
    assert read_moment(text, NOW) == moment


def test_a_field_holds_a_trigger_with_its_conditions():
    assert read_trigger(" 0 18 * * MON-FRI ", NOW) == (Cron("0 18 * * MON-FRI"), Conditions())
    assert read_trigger("in 5 minutes", NOW) == (Once(NOW + timedelta(minutes=5)), Conditions())
    assert read_trigger("every hour from 22:00 to 6 when I'm away for 5 minutes", NOW) == (
        Every(3600),
        Conditions(active_hours=Hours.read("22:00-06:00"), user=Presence.AWAY, idle_minutes=5),
    )
    for text in ("61 * * * *", "every 0 minutes", "every day wave", "when I'm away", "when process 0 ends"):
        assert read_trigger(text, NOW) is None


def test_a_long_message_is_no_order():
    assert read_order("remind me to " + "x" * LONGEST_ORDER, NOW) is None


@pytest.mark.parametrize("seed", range(3))
def test_spliced_sentences_never_crash_or_fall_due_in_the_past(seed):
    chance = random.Random(seed)
    sentences = [sentence for file in CASE_FILES for sentence in cases(file)]
    noise = ["", " ", "0", "99", "999999999", "½", "İ", "٣", "\0", "\ud800", '"', "{", "点", ":", "-"]
    for _ in range(400):
        first, second = chance.sample(sentences, 2)
        text = first[: chance.randint(0, len(first))] + chance.choice(noise) + second[chance.randint(0, 12) :]
        now = (NOW.astimezone(UTC) + timedelta(minutes=chance.randrange(600_000))).astimezone(BERLIN)
        read_trigger(text, now)
        match read_order(text, now):
            case AddItem(content, due):
                assert content and (due is None or due.timestamp() > now.timestamp()), text
            case Later(words, Once(at)):
                assert words and at > now, text
