"""Sentences assembled from parts at random: any phrasing of a part works with any phrasing of the others."""

import random

import pytest

from tests.robot.planning.grounding.helpers import desk_of, faults_of

ENGLISH = {
    "things": {
        "red_cube": ["the red cube", "red block", "the biggest cube", "that red one", "the red lego brick"],
        "green_cube": ["the green cube", "green cube", "the leftmost cube", "the cube nearest the bowl"],
        "yellow_cylinder": [
            "the yellow cylinder",
            "the yellow one",
            "the yellow object",
            "a yellow cylinder",
        ],
    },
    "places": {
        ("in", "box"): [
            "in the box",
            "into the bin",
            "inside the gray box",
            "in box",
            "into the right container",
        ],
        ("in", "bowl"): ["in the bowl", "into the orange bowl", "in the left container"],
        ("on", "pad"): ["on the pad", "onto the white mat", "on top of the pad"],
        ("on", "blue_cube"): ["on the blue cube", "on top of the blue block", "onto the blue one"],
        ("near", "blue_cube"): ["next to the blue cube", "beside the blue block", "close to the blue cube"],
        ("left_of", "blue_cube"): ["to the left of the blue cube", "on the left side of the blue cube"],
        ("in_front_of", "blue_cube"): ["in front of the blue cube"],
    },
    "frames": [
        "put {thing} {place}",
        "move {thing} {place}",
        "gently place {thing} {place}",
        "pick up {thing} and put it {place}",
        "grab {thing}, then drop it {place}",
        "take {thing} and set it down {place}",
        "pick {thing} up and place it {place}",
        "grasp {thing}, place {place}",
        "pick and place {thing} {place}",
        "first put {thing} {place}",
    ],
    "openings": ["", "", "please ", "could you ", "ok, now ", "hi! I want you to ", "can you please "],
    "links": [" and ", ", then ", ". ", " and then ", "; ", ". After that, ", ", "],
    "endings": ["", ".", " please", ", thanks!", " for me", ", ok?", " now"],
}
CHINESE = {
    "things": {
        "red_cube": ["红色方块", "红色的积木", "最大的方块", "那个红色的方块", "红方块", "红色那个"],
        "green_cube": ["绿色方块", "绿色的", "最左边的方块", "离碗最近的方块", "绿色小方块"],
        "yellow_cylinder": ["黄色圆柱", "黄色的圆柱体", "黄色的东西", "一个黄色圆柱"],
    },
    "places": {
        ("in", "box"): ["进盒子", "到盒子里", "入灰色的盒子中", "在箱子里面", "进盒子里去"],
        ("in", "bowl"): ["进碗里", "到橙色的碗里", "在左边的容器里"],
        ("on", "pad"): ["到垫子上", "在白色垫子上面"],
        ("on", "blue_cube"): ["到蓝色方块上", "在蓝色方块的上面", "到蓝色积木顶上"],
        ("near", "blue_cube"): ["到蓝色方块旁边", "在蓝色方块的旁边", "到蓝色方块附近"],
        ("left_of", "blue_cube"): ["到蓝色方块左边", "在蓝色方块的左侧"],
        ("in_front_of", "blue_cube"): ["到蓝色方块前面", "在蓝色方块的前方"],
    },
    "frames": [
        "把{thing}放{place}",
        "将{thing}移{place}",
        "{thing}放{place}",
        "把{thing}轻轻地放{place}",
        "拿起{thing}放{place}",
        "抓起{thing}，然后把它放{place}",
        "把{thing}拿起来，放{place}",
        "抓取{thing}并放置{place}",
    ],
    "openings": ["", "", "请", "麻烦你", "帮我", "你好，请帮忙", "现在"],
    "links": ["，然后", "，再", "。", "，", "；", "，接着", "然后"],
    "endings": ["", "。", "吧", "，谢谢", "好吗？", "！"],
}


def random_case(parts, rng):
    count = rng.choice([1, 1, 2])
    names = rng.sample(list(parts["things"]), count)
    places = rng.sample(list(parts["places"]), count)
    frames = [rng.choice(parts["frames"][: -1 if index else None]) for index in range(count)]
    clauses = [
        frame.format(thing=rng.choice(parts["things"][name]), place=rng.choice(parts["places"][place]))
        for frame, name, place in zip(frames, names, places, strict=True)
    ]
    text = (
        rng.choice(parts["openings"])
        + rng.choice(parts["links"]).join(clauses)
        + rng.choice(parts["endings"])
    )
    facts = [[relation, name, landmark] for name, (relation, landmark) in zip(names, places, strict=True)]
    return {"say": [text], "expect": facts + ([["before", *names]] if count == 2 else [])}


@pytest.mark.parametrize("parts", [ENGLISH, CHINESE], ids=["en", "zh"])
def test_parts_combine_freely(parts):
    rng, desk = random.Random(1), desk_of("default")
    cases = [random_case(parts, rng) for _ in range(200)]
    assert {case["say"][0]: faults for case in cases if (faults := faults_of(case, desk))} == {}
