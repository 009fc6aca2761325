import json
import math
import re

import pytest

from app.manual import look_up
from app.manual.passages import passages
from robot.arm.so101 import So101
from robot.language.parser import language_of
from robot.phrase import Language
from tests.desks import SHARED

ANSWERED = {
    "What is Deskhand?": "What Deskhand is",
    "what commands do you understand": "What you can say",
    "How do I connect my SO-101?": "Driving a real arm",
    "Can Deskhand control a real robot?": "Driving a real arm",
    "do you have a camera?": "The camera",
    "can you see my screen?": "Watching the screen",
    "can I use my voice?": "Talking to Deskhand",
    "how do I stop the arm?": "Stopping and resetting",
    "why do you ask for approval?": "Approval and refusal",
    "what is the dotted line?": "Previewing a move",
    "how can I add my own objects?": "Changing the desk",
    "which way is left?": "Left, right and coordinates",
    "how do I zoom?": "The 3D view",
    "what are the keyboard shortcuts": "Keyboard shortcuts",
    "is there a dark mode?": "Language, theme and speed",
    "How do I turn on dark mode?": "Language, theme and speed",
    "Does Deskhand send my conversations to the cloud?": "Privacy and your data",
    "Can I use Ollama?": "Using a language model",
    "where is my API key stored?": "Using a language model",
    "does it work offline?": "Privacy and your data",
    "can I run it from the command line?": "The terminal",
    "what's an SO-101?": "What the SO-101 is",
    "How far can the arm reach?": "Reach",
    "hey, how far can you reach": "Reach",
    "ＨＯＷ ＭＡＮＹ ＪＯＩＮＴＳ does the so101 have？": "Joints",
    "how wide does the gripper open?": "The gripper and what it can lift",
    "what servos does it use?": "Servos",
    "what voltage do the servos need?": "Voltage and power supply",
    "should I use the 12V or the 5V power supply?": "Voltage and power supply",
    "could you tell me how to calibrate the arm?": "Calibration",
    "ValueError: Magnitude 2114 exceeds 2047": "Calibration",
    "I keep getting 'There is no status packet!'": "Status packet errors and missing motors",
    "my gripper says overload error": "Overload and overheating",
    "permission denied on /dev/ttyACM0": "The serial port",
    "why does the arm fall when I disconnect?": "An arm that falls or jumps",
    "Deskhand 是什么？": "Deskhand 是什么",
    "怎么连接真实的机械臂？": "驱动真实的机械臂",
    "支持摄像头吗": "摄像头",
    "你会监视我的屏幕吗": "监视屏幕",
    "支持语音吗": "用语音和 Deskhand 说话",
    "怎么让机械臂停下来？": "停止与复位",
    "有哪些快捷键": "快捷键",
    "怎么接入 DeepSeek？": "使用语言模型",
    "需要联网吗？": "隐私与数据",
    "机械臂能够到多远？": "工作范围",
    "SO-101有几个关节": "关节",
    "它能拿起多重的东西？": "夹爪与负载",
    "用的是什么舵机？": "舵机",
    "请问舵机要用多少伏的电源": "电压与电源",
    "如何校准机械臂": "校准",
    "报错 Incorrect status packet 怎么办": "状态包错误与找不到舵机",
    "舵机很烫": "过载与过热",
}
NOT_FOR_THE_MANUAL = [
    "put the red cube in the box and sing",
    "can you put the red cube in the box and sing?",
    "could you move the arm at top speed and dance?",
    "can the arm reach the blue cube?",
    "calibrate the arm",
    "open the gripper wide and juggle",
    "rotate the wrist joint by 30 degrees",
    "can you rotate the wrist joint a little?",
    "wiggle the arm, then tell me how far you can reach",
    "make the arm jump",
    "overload the gripper",
    "remind me to call mum",
    "what voltage does a Tesla use?",
    "how do I calibrate my monitor?",
    "why do my joints ache?",
    "what is the best camera for birds?",
    "how far is the moon?",
    "what is fragile?",
    "is the gripper open?",
    "what is on the left and the right?",
    "哪个易碎？",
    "how are you?",
    "what is the capital of France?",
    "把红色方块放进盒子然后唱首歌",
    "能把蓝色方块放到安全的地方吗？",
    "你能转一下手腕关节吗",
    "校准机械臂",
    "让机械臂猛地挥一下",
    "特斯拉的电压是多少？",
    "膝关节疼怎么办？",
    "光的速度是多少？",
    "今天天气怎么样",
    "",
    "???",
    "how far can the arm reach " * 500,
]


def answer(question):
    return look_up(question, language_of(question, Language.ENGLISH))


@pytest.mark.parametrize(("question", "title"), ANSWERED.items())
def test_a_question_finds_its_passage(question, title):
    assert getattr(answer(question), "title", None) == title


@pytest.mark.parametrize("text", NOT_FOR_THE_MANUAL, ids=lambda text: text[:50])
def test_anything_else_finds_none(text):
    assert answer(text) is None


def test_no_sentence_for_the_arm_finds_a_passage():
    file = SHARED / "checks" / "sentences.jsonl"
    if not file.exists():
        pytest.skip("../shared is absent")
    said = [
        text for line in file.read_text(encoding="utf-8").splitlines() for text in json.loads(line)["say"]
    ]
    assert [text for text in said if answer(text)] == []


def test_a_passage_is_cited_in_its_language():
    assert answer("how far can you reach?").cited(Language.ENGLISH).endswith("manual: The SO-101 › Reach*")
    assert answer("有几个关节？").cited(Language.CHINESE).endswith("手册：SO-101 机械臂 › 关节*")


def test_both_languages_give_the_same_figures_and_commands():
    def facts(passage):
        return set(re.findall(r"`[\w./~-]+`|\d[\d.,/]*\d", passage.text))

    for english, chinese in zip(passages(Language.ENGLISH), passages(Language.CHINESE), strict=True):
        assert facts(english) == facts(chinese)
        assert all(english.cues) and all(chinese.cues)


def test_the_joint_limits_are_those_of_the_arm():
    table = answer("what are the joint limits?").text
    for name, (low, high) in zip(So101.joint_names, So101.limits, strict=True):
        row = next(line for line in table.splitlines() if f"`{name}`" in line)
        written = [int(degrees) for degrees in re.findall(r"(\d+)°", row)]
        assert [-written[0], written[-1]] == pytest.approx([math.degrees(low), math.degrees(high)], abs=0.6)
