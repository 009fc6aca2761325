import os
import re
import sys
from pathlib import Path

import pytest

from app.gateways.mcp.launching import stdio_command
from app.packaged import plain_python
from installers.frozen import contents
from installers.frozen.entry import restore
from installers.frozen.gpl import BOOTLOADER_LICENCE, gpl_files, is_gpl
from installers.frozen.layout import APPLICATION_ID, CHECKOUT, OWN_PACKAGES, BuildError
from installers.frozen.notices import components, notices
from installers.smoke import Program, SmokeError, check
from robot.arm.feetech import ports


def make(folder, name, content=b""):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)
    return folder / name


def test_other_programs_get_the_users_paths_and_none_of_ours(tmp_path):
    variables = {
        "LD_LIBRARY_PATH": os.pathsep.join([str(tmp_path), "/opt/ros/lib"]),
        "LD_LIBRARY_PATH_ORIG": "/opt/ros/lib",
        "QT_PLUGIN_PATH": str(tmp_path / "PySide6" / "plugins"),
        "_PYI_PARENT_PROCESS_LEVEL": "0",
        "PATH": "/usr/bin",
    }
    restore(variables, tmp_path)
    assert variables == {"LD_LIBRARY_PATH": "/opt/ros/lib", "PATH": "/usr/bin"}


def test_every_child_is_started_in_the_one_way_that_the_packaged_app_takes():
    sources = (file for package in OWN_PACKAGES for file in (CHECKOUT / package).rglob("*.py"))
    starts = {
        (file.name, arguments)
        for file in sources
        if "resources" not in file.parts
        for arguments in re.findall(r'sys\.executable,\s*((?:"-\w",\s*)*)', file.read_text(encoding="utf-8"))
    }
    others = {name for name, arguments in starts if arguments.split() != ['"-P",', '"-m",']}
    assert len(starts) > 4 and others == {"launching.py"}  # which asks whether it is packaged


def test_the_packaged_app_names_its_own_command_and_its_shipped_python(tmp_path, monkeypatch):
    assert plain_python() == Path(sys.executable)
    python = make(tmp_path, "interpreter/bin/python3.12")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "deskhandw.exe"))
    assert stdio_command() == [str(tmp_path / "deskhand.exe"), "mcp"]
    assert plain_python() == python


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("AGPL-3.0-only", True),
        ("MIT AND GPL-2.0-only", True),
        ("(MIT OR Zlib) AND GPL-2.0-only", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("GNU Lesser General Public License v3 (LGPLv3)", False),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        (BOOTLOADER_LICENCE, False),
        ("MIT", False),
    ],
)
def test_a_licence_is_refused_if_it_leaves_no_choice_but_the_gpl(licence, refused):
    assert is_gpl(licence) is refused


def test_gpl_libraries_are_found_among_the_files(tmp_path):
    refused = {
        "lib-dynload/readline.cpython-311-x86_64-linux-gnu.so": b"",
        "libreadline.so.8": b"",
        "av.libs/libx264-d6533a8d.so.165": b"",
        "av.libs/libavcodec-1.so.61": b"\0libavcodec license: GPL version 3 or later\0",
        "PySide6/Qt/lib/libQt6VirtualKeyboard.so.6": b"",
        "PySide6/Qt6WebEngineCore.dll": b"",
        "PySide6/Qt/lib/QtCharts.framework/Versions/A/QtCharts": b"",
    }
    allowed = {
        "cv2.libs/libavcodec-2.so.61": b"\0libavcodec license: LGPL version 2.1 or later\0",
        "PySide6/QtWidgets.abi3.so": b"",
        "docs/readline.txt": b"",
    }
    for name, content in (refused | allowed).items():
        make(tmp_path, name, content)
    assert {problem.split()[0] for problem in gpl_files(tmp_path)} == set(refused)


@pytest.mark.skipif(sys.platform != "linux", reason="the system's libraries are left out on Linux only")
def test_unused_qt_and_the_systems_libraries_are_left_out():
    def entry(name):
        return (name, f"{sys.prefix}/{name}", "BINARY")

    kept = [
        entry("PySide6/Qt/lib/libQt6Gui.so.6"),
        entry("PySide6/Qt/plugins/platforms/libqxcb.so"),
        ("libQt6Gui.so.6", "PySide6/Qt/lib/libQt6Gui.so.6", "SYMLINK"),
        ("libxcb-cursor.so.0", "/lib/libxcb-cursor.so.0", "BINARY"),
    ]
    dropped = [
        entry("PySide6/Qt/lib/libQt6Quick.so.6"),
        entry("PySide6/Qt/plugins/platforms/libqvnc.so"),
        ("libQt6Quick.so.6", "PySide6/Qt/lib/libQt6Quick.so.6", "SYMLINK"),
        ("libstdc++.so.6", "/lib/libstdc++.so.6", "BINARY"),
    ]
    assert contents.wanted([*kept, *dropped]) == kept


def test_the_app_uses_no_qt_module_that_is_left_out():
    source = "".join(file.read_text(encoding="utf-8") for file in (CHECKOUT / "app").rglob("*.py"))
    assert {"Core", "Widgets"} <= set(re.findall(r"PySide6\.Qt(\w+)", source)) <= set(contents.QT_MODULES)


def test_scripts_for_other_environments_ship_as_files():
    files = {Path(folder, Path(source).name).as_posix() for source, folder in contents.data_files()}
    assert {"resources/workers/host.py", "resources/ros/bridge.py", "resources/speech/words.toml"} <= files


@pytest.mark.journey
def test_the_notices_are_those_of_the_files_that_are_bundled():
    import click
    import PySide6
    import serial

    found = components([click.__file__, PySide6.__file__, serial.__file__, __file__])
    assert {"click", "pyserial", "Python"} < {each.name for each in found}
    text = notices(found)
    assert "Pallets" in text and "Chris Liechti" in text and "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "numpy" not in [each.name for each in found]
    with pytest.raises(BuildError, match=r"libstranger\.so"):
        components(["/nowhere/libstranger.so"])


def test_the_udev_rule_covers_the_adapters_that_the_app_knows():
    rules = (CHECKOUT / "installers" / "linux" / "70-deskhand.rules").read_text()
    pairs = re.findall(r'idVendor}=="(\w+)", ATTRS{idProduct}=="(\w+)", TAG\+="uaccess"', rules)
    assert {(int(vendor, 16), int(product, 16)) for vendor, product in pairs} == ports._USUAL_ADAPTERS


def test_the_menu_entry_has_the_name_that_the_wayland_portal_looks_for():
    assert (CHECKOUT / "installers" / "linux" / f"{APPLICATION_ID}.desktop").exists()
    assert f'"{APPLICATION_ID}"' in (CHECKOUT / "app" / "ui" / "system" / "wayland.py").read_text("utf-8")


def test_the_smoke_test_fails_with_what_the_program_said(tmp_path):
    broken = Program(
        [sys.executable, "-c", "raise SystemExit('No module named mujoco')"], os.environ, tmp_path
    )
    with pytest.raises(SmokeError, match="No module named mujoco"):
        check(broken)
