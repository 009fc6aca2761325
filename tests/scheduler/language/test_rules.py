import pytest

from app.core.time_wording import trigger_phrase
from app.core.wording import Wording
from robot.phrase import Language
from scheduler.language.orders import AskScreen, Doubt, Later, RepeatReminder
from scheduler.language.reading import read_order, read_trigger
from scheduler.triggers import Change, DeskEvent, Eye, OnSight
from tests.clock import Calendar
from tests.scheduler.language.notation import NOW

FAILED = OnSight(("BUILD FAILED",))
PUT = "put the red cube on the pad"


def read(sentence):
    return read_order(sentence, NOW, makes_sense=lambda event: True)


def listing(text, trigger):
    return RepeatReminder(text, trigger, is_for_the_list=True)


RULES = {
    f"when the screen says BUILD FAILED, {PUT}": Later(PUT, FAILED),
    f"when the screen says BUILD FAILED {PUT}": Later(PUT, FAILED),
    f"Please {PUT} whenever my screen shows “BUILD FAILED”.": Later(PUT, FAILED),
    f"if BUILD FAILED appears on the screen, then {PUT}": Later(PUT, FAILED),
    'when the screen shows "done, go home" or "ready", wave': Later(
        "wave", OnSight(("done, go home", "ready"))
    ),
    "when the screen says failed to move file, wave": Later("wave", OnSight(("failed to move file",))),
    "when the screen says the file is not there, wave": Later("wave", OnSight(("the file is not there",))),
    "tell me when the screen says BUILD FAILED": RepeatReminder("the screen says BUILD FAILED", FAILED),
    "watch my screen for BUILD FAILED": RepeatReminder("BUILD FAILED", FAILED),
    'watch the screen for "a" and "b" and say hello': RepeatReminder("hello", OnSight(("a", "b"), True)),
    'if the screen shows an error, add "fix it" to my list': listing("fix it", OnSight(("error",))),
    "when the screen says error but not 0 errors, remind me to look": RepeatReminder(
        "look", OnSight(("error",), vetoes=("0 errors",))
    ),
    "when Copying disappears from the screen, remind me to unplug the disk": RepeatReminder(
        "unplug the disk", OnSight(("Copying",), on_disappear=True)
    ),
    "when the screen shows a login dialog, wave": Later("wave", OnSight(description="a login dialog")),
    "when the camera reads STOP, wave": Later("wave", OnSight(("STOP",), eye=Eye.CAMERA)),
    "whenever a cube is on the pad, put it in the box": Later(
        "put it in the box", DeskEvent(Change.HOLDS, "a cube is on the pad")
    ),
    "when the camera sees a blue cube, point at it": Later(
        "point at it", DeskEvent(Change.APPEARS, "a blue cube")
    ),
    "whenever something appears on the desk, say hi": RepeatReminder("hi", DeskEvent(Change.APPEARS)),
    "when the red cube is gone, say oh": RepeatReminder("oh", DeskEvent(Change.GOES, "the red cube")),
    "every time someone moves the glass, wave": Later("wave", DeskEvent(Change.MOVES, "the glass")),
    "当屏幕上出现 BUILD FAILED 时，把红色方块放到垫子上": Later("把红色方块放到垫子上", FAILED),
    "屏幕显示“BUILD FAILED”就提醒我看看日志": RepeatReminder("看看日志", FAILED),
    "如果屏幕上有“错误”或“失败”，就把“检查构建”加到清单": listing("检查构建", OnSight(("错误", "失败"))),
    "屏幕上的“正在下载”消失后提醒我拔硬盘": RepeatReminder(
        "拔硬盘", OnSight(("正在下载",), on_disappear=True)
    ),
    "监视屏幕上的 BUILD FAILED": RepeatReminder("BUILD FAILED", FAILED),
    "每当垫子上有方块时，就把它放进盒子": Later("把它放进盒子", DeskEvent(Change.HOLDS, "垫子上有方块")),
    "红色方块不见了就告诉我": RepeatReminder("红色方块不见了", DeskEvent(Change.GOES, "红色方块")),
    "桌上出现新东西时通知我": RepeatReminder("桌上出现新东西", DeskEvent(Change.APPEARS)),
    "when I put a cube on the pad, wave": Later("wave", DeskEvent(Change.HOLDS, "a cube is on the pad")),
    "every time a ball lands in the box, wave": Later(
        "wave", DeskEvent(Change.HOLDS, "a ball is in the box")
    ),
    "一旦有方块放到垫子上，就挥手": Later("挥手", DeskEvent(Change.HOLDS, "垫子上有方块")),
    "watch my screen and wave when it says BUILD FAILED": Later("wave", FAILED),
    "if the console ever says BUILD FAILED, wave": Later("wave", FAILED),
    "wave when the screen doesn't say Loading anymore": Later(
        "wave", OnSight(("Loading",), on_disappear=True)
    ),
    "when the screen shows the login page, wave": Later("wave", OnSight(description="the login page")),
    "if anyone takes the red cube, wave": Later("wave", DeskEvent(Change.GOES, "the red cube")),
    "帮我盯着屏幕，出现 BUILD FAILED 就挥手": Later("挥手", FAILED),
    "每次屏幕上出现“BUILD FAILED”都挥手": Later("挥手", FAILED),
    "屏幕上没有“加载中”了就挥手": Later("挥手", OnSight(("加载中",), on_disappear=True)),
    "watch my screen for 10 minutes": Doubt("watch.use_the_switch"),
    "stop watching my screen": Doubt("watch.use_the_switch"),
    "开始监视屏幕": Doubt("watch.use_the_switch"),
    "what's this error on my screen?": AskScreen(),
    "what does my screen say": AskScreen(),
    "please read my screen": AskScreen(),
    "屏幕上这个报错是什么意思？": AskScreen(),
    "读一下屏幕": AskScreen(),
    "take a look at my screen, what's wrong?": AskScreen(),
    "how do I fix the error in my terminal?": AskScreen(),
    "translate the text on my screen into French": AskScreen(),
    "把屏幕上的内容翻译一下": AskScreen(),
}


def test_rules_are_read_as_labelled():
    assert {sentence: read(sentence) for sentence in RULES} == RULES


@pytest.mark.parametrize(
    "sentence",
    [
        f"when the screen says BUILD FAILED, don't {PUT}",
        f"when the screen says BUILD FAILED do not {PUT}",
        f"when the screen says BUILD FAILED never {PUT}",
        f"when the screen says BUILD FAILED I will {PUT}",
        f"don't {PUT} when the screen says BUILD FAILED",
        "what happens when the screen says hi",
        "he said when the screen says hi, wave",
        'when the screen says "", wave',
        "when the screen says A or B and C, wave",
        "how do I watch for text on my screen?",
        "你能看到我的屏幕吗",
        "is what is on my screen sent anywhere?",
        "if a cube is on the pad, put it in the box",
        "when a cube is on the pad, put it in the box",
        "当屏幕上出现 BUILD FAILED 时，不要把红色方块放到垫子上",
        "屏幕显示失败就别把红色方块放到垫子上",
        "when the screen says error, tell me, just kidding",
        "tell me if the screen shows an error right now",
        "盯着屏幕的时间太长了",
    ],
)
def test_these_make_no_rule(sentence):
    assert read(sentence) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "do not read what's on my screen",
        "are you recording what is on my screen",
        "who can read the messages on my screen?",
        "how do I make the text on my screen bigger",
        "check the screen door is locked",
        "check the screen in 10 minutes",
        "what's on display at the Louvre?",
        "explain the terminal to me",
        "我的屏幕坏了怎么办",
        "你在看我的屏幕吗",
        "不要读屏幕上的任何东西，知道吗",
        "屏幕上的内容你会保存吗",
        "提醒我明天问问屏幕什么时候到",
        "屏幕显示蓝屏，提醒我明天去修电脑",
    ],
)
def test_a_mere_mention_of_a_screen_has_nothing_looked_at(sentence):
    order = read(sentence)
    assert order != AskScreen() and not isinstance(getattr(order, "trigger", None), OnSight)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize(
    "trigger",
    [
        OnSight(("a", "b"), needs_all=True),
        OnSight(("a", "b, c"), vetoes=("d", "e"), on_disappear=True, eye=Eye.CAMERA),
        OnSight(description="a cat"),
    ],
)
def test_what_is_read_back_can_be_read_again(trigger, language):
    assert read_trigger(Wording(language).say(trigger_phrase(trigger, Calendar())), NOW)[0] == trigger
