import pytest

from robot.language.controls import Control, read_control

SAYINGS = {
    Control.STOP: [
        "stop!!",
        "please stop now",
        "STOOOOP",
        "no no stop",
        "wait, stop it",
        "ｓｔｏｐ",
        "停下",
        "快停！",
        "別動",
    ],
    Control.PAUSE: ["pause", "hold on a second", "暂停一下"],
    Control.RESUME: ["continue", "ok, carry on", "继续"],
    Control.CANCEL: ["never mind", "cancel that", "算了"],
    Control.CANCEL_ALL: ["cancel all tasks", "cancel everything", "全部取消"],
    Control.RESET: ["reset", "复位"],
    Control.YES: ["yes please", "OK.", "确认", "好的"],
    Control.NO: ["no thanks", "don't", "不要"],
    None: [
        "",
        "please",
        "yes?",
        "yes no",
        "yes, but not the glass",
        "ok put it in the box",
        "don't stop",
        "不要停",
        "别停",
        "不停",
        "不确认",
        "别动红色方块",
        "stop the cube from rolling",
    ],
}


@pytest.mark.parametrize(
    ("text", "control"), [(text, control) for control, texts in SAYINGS.items() for text in texts]
)
def test_controls(text, control):
    assert read_control(text) is control
