import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        yield archive


def test_the_wheel_has_every_resource_and_module_and_no_more(wheel):
    expected = {
        file.relative_to(ROOT).as_posix()
        for package in ("app", "resources", "robot", "scheduler", "vision")
        for file in (ROOT / package).rglob("[!.]*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert any(name.endswith("licenses/LICENSE") for name in wheel.namelist())


def test_the_wheel_works_away_from_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "安装 here")
    code = (
        "import resources; from robot.arm.simulation.model import build_spec;"
        "from robot.world.scene import load_scene;"
        "print(resources.ROOT.parent.samefile('.'), build_spec(load_scene('default')).compile().nu)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "安装 here", text=True)
    assert output.split() == ["True", "6"]


def test_every_dependency_has_a_plain_pin_that_fits():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r"[a-z0-9-]+==[\w.]+", line)] == []
    pins = dict(line.split("==") for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    waiting = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    while waiting:
        requirement = Requirement(waiting.pop())
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier
            waiting += requires(requirement.name) or []
