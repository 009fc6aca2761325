from datetime import datetime, timedelta

import pytest

from app.core.time_wording import conditions_phrases, moment_phrase, trigger_phrase
from app.core.wording import Wording
from robot.phrase import Language
from scheduler.conditions import Conditions, Hours, Presence, WindowMode
from scheduler.language.reading import read_moment, read_trigger
from scheduler.triggers import Cron, Every, FileChange, Once, OnEvent, ProcessEnd
from tests.clock import BERLIN, Calendar

CLOCK = Calendar()
TRIGGERS = [
    (Every(1), "Every second", "每秒"),
    (Every(2.5), "Every 2.5 seconds", "每 2.5 秒"),
    (Every(3600), "Every hour", "每小时"),
    (Every(5400), "Every 90 minutes", "每 90 分钟"),
    (Every(86400), "Every 24 hours", "每 24 小时"),
    (Every(7 * 86400), "Every 7 days", "每 7 天"),
    (Once(datetime(2027, 3, 2, 9, tzinfo=BERLIN)), "Tomorrow at 09:00", "明天 09:00"),
    (Cron("0 18 * * 1-5"), "Every weekday at 18:00", "每个工作日 18:00"),
    (Cron("30 5,11 * * *"), "Every day at 05:30 and 11:30", "每天 05:30和11:30"),
    (Cron("0 0 * * 0,1,5"), "Every Monday, Friday and Sunday at 00:00", "每周一、周五和周日 00:00"),
    (Cron("0 9 1,22 * *"), "Every month on the 1st and 22nd at 09:00", "每月1日和22日 09:00"),
    (Cron("0 9 L * *"), "Every month on the last day at 09:00", "每月最后一天 09:00"),
    (Cron("0 12 29 2 *"), "Every year on 29 February at 12:00", "每年2月29日 12:00"),
    (Cron("0 * * * *"), "Every hour on the hour", "每个整点"),
    (Cron("*/10 * * * *"), "Every day, every 10 minutes", "每天，每 10 分钟"),
    (Cron("0 */2 * * 1-5"), "Every weekday, every 2 hours", "每个工作日，每 2 小时"),
    (Cron("*/7 9-17 * JAN 1#2"), "Cron */7 9-17 * JAN 1#2", "Cron */7 9-17 * JAN 1#2"),
    (OnEvent("desk_changed", 5), "5 seconds after the desk changes", "桌面变化 5 秒后"),
    (OnEvent("conversation_ended", 300), "5 minutes after a conversation ends", "对话结束 5 分钟后"),
    (OnEvent("item_due"), "When an item is due", "清单事项到期时"),
    (FileChange("/tmp/Jo's Log 9:00"), "When “/tmp/Jo's Log 9:00” changes", "“/tmp/Jo's Log 9:00”变化时"),
    (ProcessEnd(1234), "When process 1234 ends", "进程 1234 结束时"),
    (ProcessEnd("Web Content"), "When the process “Web Content” ends", "进程“Web Content”结束时"),
]


def in_both(*phrases):
    return [Wording(language).say(*phrases) for language in (Language.ENGLISH, Language.CHINESE)]


@pytest.mark.parametrize(("trigger", "english", "chinese"), TRIGGERS)
def test_a_trigger_is_worded_and_read_back(trigger, english, chinese):
    assert in_both(trigger_phrase(trigger, CLOCK)) == [english, chinese]
    assert read_trigger(english, CLOCK.now()) == read_trigger(chinese, CLOCK.now()) == (trigger, Conditions())


@pytest.mark.parametrize(
    ("at", "english", "chinese"),
    [
        (datetime(2027, 2, 28, 23, 0), "Yesterday at 23:00", "昨天 23:00"),
        (datetime(2027, 3, 1, 12, 0, 30), "Today at 12:00:30", "今天 12:00:30"),
        (datetime(2027, 3, 1, 12, 20, 30), "Today at 12:20", "今天 12:20"),
        (datetime(2027, 3, 7, 8, 5), "On Sunday at 08:05", "周日 08:05"),
        (datetime(2027, 3, 8, 8, 5), "On 8 March at 08:05", "3月8日 08:05"),
        (datetime(2027, 1, 8, 8, 5), "On 8 January 2027 at 08:05", "2027年1月8日 08:05"),
    ],
)
def test_a_moment_is_worded_by_how_near_it_is(at, english, chinese):
    assert in_both(moment_phrase(at.replace(tzinfo=BERLIN), CLOCK)) == [english, chinese]


def test_every_moment_is_read_back():
    for hours in [*range(-72, 200, 5), *range(200, 12_000, 331)]:
        at = CLOCK.now() + timedelta(hours=hours)
        for text in in_both(moment_phrase(at, CLOCK)):
            assert read_moment(text, CLOCK.now()) == at, text


def test_each_condition_is_worded():
    conditions = Conditions(
        modes=(WindowMode.BALL, WindowMode.COMPACT),
        active_hours=Hours.read("09:00-17:00"),
        quiet_hours=Hours.read("12:00-13:00"),
        user=Presence.AWAY,
        outside_conversation=True,
    )
    assert [in_both(phrase) for phrase in conditions_phrases(conditions)] == [
        ["Between 09:00 and 17:00", "09:00 到 17:00 之间"],
        ["Not between 12:00 and 13:00", "12:00 到 13:00 除外"],
        ["Once you have been away for 10 minutes", "你离开 10 分钟以上时"],
        ["Not during a conversation", "不在对话中时"],
        ["In the ball and compact modes", "仅限悬浮球和紧凑模式"],
    ]
    assert conditions_phrases(Conditions()) == ()


def test_hours_and_presence_are_read_back_after_a_trigger():
    for conditions in (
        Conditions(active_hours=Hours.read("22:00-11:00"), user=Presence.ACTIVE),
        Conditions(quiet_hours=Hours.read("12:00-13:00"), user=Presence.AWAY, idle_minutes=3),
    ):
        phrases = [trigger_phrase(Every(600), CLOCK), *conditions_phrases(conditions)]
        for parts in zip(*map(in_both, phrases), strict=True):
            assert read_trigger(", ".join(parts), CLOCK.now()) == (Every(600), conditions)
