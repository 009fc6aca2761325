import json
import math
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robot.world.desk import Desk
from robot.world.outlines import gap_between, margin_inside
from robot.world.scene import SceneError, dump_scene, load_scene, parse_scene, preset_names
from robot.world.things import WALL, Kind

ROOT = Path(__file__).parents[3]


def cube(name="a", **fields):
    where = {} if fields.keys() & {"on", "in", "under"} else {"position": [0.2, 0.0]}
    return {"id": name, "kind": "cube", "color": "red", "size": [0.025] * 3} | where | fields


def inside(host):
    return {"in": host}


BOX = cube("box", kind="box", size=[0.11, 0.11, 0.03], position=[0.2, 0.2])
PAD = cube("pad", kind="pad", size=[0.08, 0.08, 0.001], position=[0.2, -0.2])
COVER = cube("cover", kind="cover", size=[0.06, 0.06, 0.04], position=[0.3, 0.1])


def desk_of(*objects):
    return Desk(parse_scene({"objects": list(objects)}))


def assert_same(loaded, things):
    for new, old in zip(loaded, things, strict=True):
        assert new.position == pytest.approx(old.position, abs=1e-5)
        assert new.rotation == pytest.approx(old.rotation, abs=1e-4)
        assert replace(new, position=old.position, orientation=old.orientation) == old


def test_relations_resolve_in_any_order():
    desk = desk_of(
        cube("top", on="middle"),
        cube("middle", **inside("box")),
        cube("marked", on="pad"),
        cube("hidden", under="cover"),
        *(BOX, PAD, COVER),
    )
    assert desk["middle"].position == pytest.approx((0.2, 0.2, WALL + 0.0125))
    assert desk["top"].position == pytest.approx((0.2, 0.2, WALL + 0.0375))
    assert desk["marked"].position == pytest.approx((0.2, -0.2, 0.0125))
    assert desk["hidden"].position == pytest.approx((0.3, 0.1, 0.0125))
    assert desk.things[0].id == "top"


def test_a_position_within_a_host_rests_there():
    hosts = (BOX, PAD, COVER)
    desk = desk_of(*(cube(f"at {host['id']}", position=host["position"]) for host in hosts), *hosts)
    assert desk["at box"].bottom == pytest.approx(WALL)
    assert desk.base_of(desk["at pad"]).id == "pad"
    assert desk.cover_of(desk["at cover"]).id == "cover"


@pytest.mark.parametrize(("kind", "room"), [("box", 0.017), ("tray", 0.017), ("bowl", 0.008)])
@pytest.mark.parametrize("yaw", [0, 90])
def test_things_in_one_container_leave_room_for_the_jaws(kind, room, yaw):
    desk = desk_of(BOX | {"kind": kind, "yaw_deg": yaw}, *(cube(name, **inside("box")) for name in "abc"))
    contents = desk.contents_of(desk["box"])
    assert len(contents) == 3
    assert min(gap_between(*pair) for pair in combinations(contents, 2)) >= room - 1e-4
    assert min(margin_inside(thing, desk["box"]) for thing in contents) >= WALL + room - 1e-4


def test_a_free_spot_avoids_what_already_lies_in_the_container():
    desk = desk_of(BOX, cube("a", position=[0.2, 0.2]), cube("b", **inside("box")))
    assert gap_between(desk["a"], desk["b"]) > 0.004


def test_two_hundred_objects_load():
    tray = cube("tray", kind="tray", size=[0.3, 0.5, 0.01], position=[0.28, 0])
    desk = desk_of(tray, *(cube(f"c{n}", size=[0.01] * 3, **inside("tray")) for n in range(199)))
    assert len({thing.xy for thing in desk.contents_of(desk["tray"])}) == 199


@pytest.mark.parametrize(
    ("objects", "field", "hint"),
    [
        ([cube(kind="cylindre")], "kind", '"cylinder"'),
        ([cube(color="gren")], "color", '"green"'),
        ([cube(color=None)], "color", "missing"),
        ([cube(yaw=3)], "yaw", "yaw_deg"),
        ([cube(COLOR="blue")], "color", "twice"),
        ([cube(), cube("A", position=[0.3, 0])], "id", "duplicate"),
        ([cube("so101/hand")], "id", "Choose another"),
        ([cube("world")], "id", "Choose another"),
        ([cube("a\0")], "id", "printable"),
        ([cube(names=["\ud800"])], "names", "printable"),
        ([cube(), cube("b", position=[0.21, 0.01])], "position", 'overlaps "a"'),
        ([BOX, cube(position=[0.2, 0.145])], "position", 'overlaps "box"'),
        ([BOX, PAD | {"position": [0.2, 0.15]}], "position", 'overlaps "box"'),
        ([COVER, cube(size=[0.02, 0.02, 0.06], position=[0.3, 0.1])], "position", 'overlaps "cover"'),
        ([cube(position=[0.05, 0])], "position", "arm's base"),
        ([cube(position=[0.5, 0])], "position", "off the desk"),
        ([BOX | {"position": [0.43, 0]}], "position", "off the desk"),
        ([cube(position=[200, 50])], "position", "200 mm is 0.2"),
        ([cube(position=[math.nan, 0])], "position", "finite"),
        ([cube(position=[0.2, 0, 0.01])], "position", "[x, y]"),
        ([cube(position=None)], "position", "missing"),
        ([cube(yaw_deg=math.inf)], "yaw_deg", "finite"),
        ([cube(size=[25, 25, 25])], "size", "25 mm is 0.025"),
        ([cube(size=[2.5, 2.5, 2.5])], "size", "2.5 cm is 0.025"),
        ([cube(size=[0.02, 0, 0.02])], "size", "outside"),
        ([cube(size=[10**400] * 3)], "size", "finite"),
        ([cube(size=["0.02"] * 3)], "size", "without quotes"),
        ([cube(kind="cylinder", size=[0.02, 0.03, 0.02])], "size", "round"),
        ([cube(mass=-1)], "mass", "outside"),
        ([cube(mass=30)], "mass", "30 g is 0.03"),
        ([cube(hazard="false")], "hazard", "true or false"),
        ([cube(lying=True)], "lying", "cylinder"),
        ([BOX, cube(**inside("bxo"))], "in", '"box"'),
        ([cube(on="a")], "on", "cycle"),
        ([cube("c", on="a"), cube(on="b"), cube("b", on="a")], "on", "cycle"),
        ([BOX, cube(on="box")], "on", 'Use "in"'),
        ([BOX, cube(under="box")], "under", 'Use "in"'),
        ([BOX, PAD, cube(on="pad", **inside("box"))], "in", "Keep one"),
        ([BOX, cube(position=[0.3, 0], **inside("box"))], "position", 'not in "box"'),
        ([PAD, BOX | {"on": "pad"}], "on", "fixed"),
        ([cube(kind="ball"), cube("b", on="a")], "on", "ball"),
        ([cube(), COVER | {"position": None, "on": "a"}], "on", '"under"'),
        ([cube(), cube("b", on="a"), cube("c", on="a")], "on", "no room"),
        ([BOX, cube(size=[0.12, 0.02, 0.02], **inside("box"))], "in", "no room"),
        ([COVER, cube(size=[0.02, 0.02, 0.05], under="cover")], "under", "too tall"),
        ([cube(size=[0.1, 0.1, 0.3]), cube("b", size=[0.1, 0.1, 0.3], on="a")], "on", "above"),
        ([cube()] * 201, "objects", "200"),
    ],
)
def test_a_refusal_names_the_field_and_the_fix(objects, field, hint):
    with pytest.raises(SceneError) as refusal:
        desk_of(*objects)
    assert f'field "{field}"' in str(refusal.value)
    assert hint in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (b"", "empty"),
        (b'{\n"objects": [}', "line 2"),
        (b"[]", '{"objects"'),
        (b'{"objects": [], "objects": []}', "twice"),
        (b'{"version": 2, "lamps": []}', "Update Deskhand"),
        ('{"description": "桌面"}'.encode("gbk"), "UTF-8"),
        pytest.param(b"[" * 100_000, "too deeply", id="deep"),
        pytest.param(b" " * 2_000_000, "1 MB", id="huge"),
        (json.dumps({"objects": [cube(kind="cone")]}).encode(), 'object "a", field "kind"'),
    ],
)
def test_a_bad_file_is_named_in_one_line(tmp_path, content, hint):
    path = tmp_path / "my 桌面.json"
    path.write_bytes(content)
    with pytest.raises(SceneError) as refusal:
        load_scene(path)
    (line,) = str(refusal.value).splitlines()
    assert line.startswith(f"{path}: ")
    assert hint in line


@pytest.mark.parametrize("source", ["sortng", "a\0b", "a\nb"])
def test_an_unknown_source_lists_the_presets(source):
    with pytest.raises(SceneError, match=r"^[^\n]*default.*sorting.*random"):
        load_scene(source)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_another_editor_loads_as_a_clean_one(tmp_path, encoding):
    box = {"ID": "MyBox", "Kind": "BOX", "Colour": "Grey", "SIZE": BOX["size"], "Position": [0.2, 0.2]}
    die = {
        "Id": "a",
        "kind": "ｃｕｂｅ",
        "color": " Red",
        "size": [0.025] * 3,
        "In": "mybox",
        "Names": "骰子",
    }
    text = json.dumps({"Version": 1.0, "Objects": [box, die]}, indent=2, ensure_ascii=False)
    (tmp_path / "desk.json").write_text(text, encoding=encoding, newline="\r\n")
    clean = desk_of(BOX | {"id": "MyBox", "color": "gray"}, cube(names=["骰子"], **inside("MyBox")))
    assert load_scene(str(tmp_path / "desk.json")) == clean.things


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers()
    | st.text()
    | st.sampled_from(["a", "box", "pad"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(), values, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from([*cube(), "on", "in", "under", "names", "mass", "yaw_deg", "fragile"]), JSON_VALUES)
def test_any_value_in_any_field_loads_or_is_refused_in_one_line(field, value):
    try:
        assert len(desk_of(BOX, PAD, cube() | {field: value}).things) == 3
    except SceneError as error:
        assert str(error).isprintable()


@pytest.mark.parametrize("name", [*preset_names(), "random"])
def test_a_dumped_scene_loads_back(name):
    things = load_scene(name)
    assert_same(parse_scene(json.loads(dump_scene(things))), things)


def test_a_dump_says_what_rests_where():
    desk = desk_of(
        *(BOX, PAD, COVER),
        cube("a", **inside("box")),
        cube("b", on="a", position=[0.205, 0.2], yaw_deg=30),
        cube("c", on="pad", kind="cylinder", size=[0.02, 0.02, 0.05], lying=True, yaw_deg=40),
        cube("d", under="cover"),
    )
    dumped = json.loads(dump_scene(desk.things))
    a, b, c, d = dumped["objects"][3:]
    assert (dumped["version"], a["in"], b["on"], c["on"], d["under"]) == (1, "box", "a", "pad", "cover")
    assert desk["c"].height == 0.02
    assert_same(parse_scene(dumped), desk.things)


def test_a_fallen_block_is_dumped_as_it_lies():
    (block,) = desk_of(cube(kind="block", size=[0.02, 0.03, 0.06])).things
    fallen = replace(block, orientation=(0.5, 0.5, 0.5, 0.5)).standing_at(0.2, 0)
    (loaded,) = parse_scene(json.loads(dump_scene([fallen])))
    assert (loaded.extents, loaded.yaw) == (fallen.extents, pytest.approx(fallen.yaw))


def test_a_desk_that_would_not_load_is_not_dumped():
    box, thing = desk_of(BOX, cube()).things
    with pytest.raises(SceneError, match=r'cannot be saved.*"a"'):
        dump_scene([box, thing.standing_at(0.2, 0.145, floor=box.top)])


def assert_within_reach(things, free_space):
    for thing in things:
        x, y = thing.xy[0] - 0.0388, thing.xy[1]
        nearest, furthest = (0.14, 0.25) if thing.kind.is_movable else (0.15, 0.26)
        assert nearest <= math.hypot(x, y) <= furthest, thing.id
        assert abs(math.degrees(math.atan2(y, x))) <= 85, thing.id
    for first, second in combinations(things, 2):
        assert first.xy == second.xy or gap_between(first, second) >= free_space, (first.id, second.id)


@pytest.mark.parametrize("name", preset_names())
def test_presets_are_within_easy_reach(name):
    assert_within_reach(load_scene(name), free_space=0.01 if name == "crowded" else 0.035)


def test_the_default_desk_comes_first_and_has_a_fragile_glass():
    things = load_scene(preset_names()[0].upper())
    assert {thing.kind for thing in things} == {Kind.CUBE, Kind.CYLINDER, Kind.BOX, Kind.BOWL, Kind.PAD}
    assert [thing.names for thing in things if thing.fragile] == [("glass", "玻璃杯")]


@given(st.integers())
def test_random_desks_are_valid_and_repeatable(seed):
    things = load_scene("random", seed=seed)
    assert_within_reach(things, free_space=0.035)
    assert_same(parse_scene(json.loads(dump_scene(things))), things)
    assert things == load_scene("random", seed=seed) != load_scene("random", seed=seed + 1)


def test_loading_scenes_imports_nothing_slow():
    code = "import sys, robot.world.scene; print({'mujoco', 'pydantic', 'PySide6'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_the_documented_example_loads():
    page = (ROOT / "docs" / "scenes.md").read_text(encoding="utf-8")
    desk = Desk(parse_scene(json.loads(page.split("```json")[1].split("```")[0])))
    assert desk.container_of(desk["die"]).id == "box"
