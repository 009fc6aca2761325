#!/usr/bin/env python3
"""Lives through the life of a .deb in a clean Debian system: install, use, upgrade, remove. Run it as root.

The screen, the window manager and the terminal run outside that system, so that it has nothing but
what the package depends on.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from installers import smoke
from installers.linux.clean_root import CleanRoot
from installers.smoke import PICK, Program, SmokeError, expect, wait_for

_TOOLS = {"debootstrap": "debootstrap", "import": "imagemagick", "openbox": "openbox", "xterm": "xterm"}
_SETTINGS = "[screen]\nwatch = true\nin_classic = true\n"
_RULE = "when the screen says BUILD FAILED, put the red cube on the pad"
_OBSOLETE = "opt/deskhand/_internal/obsolete"


def say(text: str) -> None:
    print(text, flush=True)


@contextmanager
def beside(*command: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def desktop() -> Iterator[None]:
    with beside("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset") as screen:
        assert screen.stdout is not None
        os.environ["DISPLAY"] = f":{screen.stdout.readline().strip()}"
        with beside("openbox"):
            yield


def earlier_release(deb: Path, folder: Path) -> Path:
    """The same package under a lower version, with one file that the upgrade must take away."""
    tree, earlier = folder / "earlier", folder / "earlier.deb"
    subprocess.run(["dpkg-deb", "--raw-extract", deb, tree], check=True)
    control = tree / "DEBIAN" / "control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>~earlier", control.read_text()))
    (tree / _OBSOLETE).touch()
    subprocess.run(["dpkg-deb", "-Znone", "--build", tree, earlier], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(tree)
    return earlier


def use_the_window(deskhand: Program, pictures: Path) -> None:
    def red_cube_is_at(place: str) -> bool:
        state = deskhand.ask("status")
        expect(state["activity"] != "halted", state["detail"])
        cube = next(thing for thing in state["things"] if thing["id"] == "red_cube")
        return place in (cube["in"], cube["on"]) and not state["tasks"]

    with deskhand.running():
        say("A pick and place in the window")
        deskhand.run("send", PICK)
        expect(red_cube_is_at("box"), "The cube is not in the box.")
        say("A screen rule")
        expect(deskhand.ask("send", _RULE)["status"] == "scheduled", "The rule was not made.")
        # What is there when watching starts does not count, so the words come and go until they are seen.
        blink = "while :; do clear; sleep 6; echo BUILD FAILED; sleep 12; done"
        with beside("xterm", "-geometry", "30x3+0-0", "-fa", "Mono", "-fs", "16", "-e", "sh", "-c", blink):
            wait_for("the rule to fire", lambda: red_cube_is_at("pad"))
            subprocess.run(["import", "-window", "root", pictures / "window.png"], check=True)


def belongings(deskhand: Program) -> list[str]:
    return [each["id"] for kind in ("duties", "episodes") for each in deskhand.ask(kind, "list")[kind]]


def fingerprint(folder: Path) -> dict[Path, bytes]:
    files = (file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())
    return {file: hashlib.sha256(file.read_bytes()).digest() for file in files}


def trial(root: CleanRoot, deb: Path, archive: Path | None, pictures: Path) -> None:
    deskhand = root.program("deskhand", DISPLAY=os.environ["DISPLAY"])
    say("Installing, with nothing but what it depends on")
    root.apt("update")
    root.apt("install", earlier_release(deb, root.shared))
    expect(not root.has("usr/**/bin/python*"), "This system has a Python.")

    settings = root.home / ".config" / "deskhand" / "settings.toml"
    root.program("mkdir").run("-p", Path("/", settings.parent.relative_to(root.folder)))
    settings.write_text(_SETTINGS)
    shutil.chown(settings, root.home.stat().st_uid)
    os.sync()  # or the window waits behind the installation's gigabytes, and the guard halts the arm
    use_the_window(deskhand, pictures)
    say("Installing the export part, and exporting")
    smoke.export(deskhand)
    shutil.rmtree(root.shared / "dataset")

    say("Upgrading")
    kept = belongings(deskhand)
    root.apt("install", shutil.copy(deb, root.shared))
    expect(not root.has(_OBSOLETE), "The earlier release has left a file.")
    expect(belongings(deskhand) == kept, "The duties or the episodes have changed.")
    deskhand.run("episodes", "export", root.shared / "again", "--no-video")

    say("Removing")
    before = fingerprint(root.home)
    root.apt("purge", "deskhand")
    left = [name for name in ("opt/deskhand", "usr/**/*[Dd]eskhand*") if root.has(name)]
    expect(not left, f"It has left {left}.")
    expect(fingerprint(root.home) == before, "The user's data has changed.")
    say(f"The user's {len(before)} files are as they were")

    if archive is not None:
        say("The smoke test, on the portable archive")
        shutil.unpack_archive(archive, root.shared / "便携 copy")
        os.sync()
        program = next(root.shared.glob("便携 copy/*/deskhand"))
        home = str(root.shared / "home")
        smoke.check(root.program(program, DISPLAY=os.environ["DISPLAY"], DESKHAND_HOME=home))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("deb", type=Path)
    parser.add_argument("--archive", type=Path, help="afterwards, smoke-test this portable archive there")
    parser.add_argument("--suite", default="bookworm", help="Debian's release (default: %(default)s)")
    parser.add_argument("--root", type=Path, help="use up this system, fresh from debootstrap")
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    missing = [package for tool, package in (_TOOLS | {"Xvfb": "xvfb"}).items() if not shutil.which(tool)]
    if missing or os.geteuid() != 0:
        parser.error(f"First install {' '.join(missing)}." if missing else "Run this as root.")
    if options.scratch is None:
        # Every mount and every process ends with the namespaces, before the folder is deleted.
        with tempfile.TemporaryDirectory() as scratch:
            private = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
            return subprocess.call([*private, sys.executable, *sys.argv, "--scratch", scratch])

    root = CleanRoot((options.root or options.scratch / "root").absolute(), options.scratch / "shared")
    root.shared.mkdir()
    try:
        root.enter(options.suite)
        with desktop():
            trial(root, options.deb, options.archive, pictures=options.deb.parent)
    except (SmokeError, OSError, subprocess.SubprocessError) as error:
        print(f"The trial failed: {error}", file=sys.stderr)
        return 1
    say(f"The trial passed. Look at {options.deb.parent / 'window.png'}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
