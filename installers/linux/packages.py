"""Wraps the built app as a .deb and as an archive that runs from wherever it is unpacked."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from app.packaged import NOTICES
from installers.frozen.layout import APPLICATION_ID, CHECKOUT, DESCRIPTION, VERSION, BuildError, Layout
from installers.system_packages import FOR_RUNNING

MOST_BYTES = 250_000_000
_HERE = Path(__file__).parent
_TOOLS = {"dpkg-deb": "dpkg", "dpkg-shlibdeps": "dpkg-dev", "strip": "binutils"}
# Qt loads these only on desktops that have their libraries, which the building machine may lack.
_OPTIONAL_PLUGINS = ("libqgtk3.so", "libqt-plugin-wayland-egl.so")
_CONTROL = """\
Package: deskhand
Version: {version}
Architecture: {architecture}
Maintainer: {maintainer}
Installed-Size: {kibibytes}
Depends: {depends}
Recommends: {fonts}, libpulse0 | libasound2
Suggests: espeak-ng, gnome-keyring
Section: science
Priority: optional
Description: {description}
 Tell Deskhand what you want, in English or Chinese. It rehearses the job in a
 physics twin, does it with a simulated or real SO-101 arm, and checks the
 result. Shrunk to a floating ball, it keeps your checklist, watches screen and
 desk, and acts on standing orders. It needs no arm, network or API key.
"""


def check_tools() -> None:
    if missing := [package for tool, package in _TOOLS.items() if not shutil.which(tool)]:
        raise BuildError(f"Build on Debian or Ubuntu, after: sudo apt-get install {' '.join(missing)}")


def make(layout: Layout) -> Iterator[Path]:
    _set_modes(layout.app)
    yield make_deb(layout)
    yield make_archive(layout)


def make_deb(layout: Layout) -> Path:
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    deb = layout.dist / f"deskhand_{VERSION}_{architecture}.deb"
    with tempfile.TemporaryDirectory(dir=layout.work) as folder:
        root = Path(folder, "debian", "deskhand")  # where dpkg-shlibdeps expects a package
        _stage(layout, root)
        (root / "DEBIAN" / "control").write_text(_control(root, architecture), encoding="utf-8")
        _set_modes(root)
        build = ["dpkg-deb", "--root-owner-group", "-Zzstd", "-z10", "--build"]
        subprocess.run([*build, root, deb], check=True, stdout=subprocess.DEVNULL)
    if (size := deb.stat().st_size) > MOST_BYTES:
        raise BuildError(f"{deb} has {size / 1e6:.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB.")
    return deb


def make_archive(layout: Layout) -> Path:
    name = f"deskhand-{VERSION}-linux-{platform.machine()}"
    archive = layout.dist / f"{name}.tar.gz"
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(layout.app, name, filter=_without_owner)
        for file in (CHECKOUT / "LICENSE", layout.data / NOTICES, _HERE / "70-deskhand.rules"):
            tar.add(file, f"{name}/{file.name}", filter=_without_owner)
    return archive


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def _stage(layout: Layout, root: Path) -> None:
    shutil.copytree(layout.app, root / "opt" / "deskhand", symlinks=True, copy_function=os.link)
    icons = "usr/share/icons/hicolor"
    files = {
        "DEBIAN/postinst": _HERE / "postinst",
        "usr/lib/udev/rules.d/70-deskhand.rules": _HERE / "70-deskhand.rules",
        f"usr/share/applications/{APPLICATION_ID}.desktop": _HERE / f"{APPLICATION_ID}.desktop",
        "usr/share/doc/deskhand/copyright": layout.data / NOTICES,
        f"{icons}/scalable/apps/{APPLICATION_ID}.svg": CHECKOUT / "resources" / "icons" / "deskhand.svg",
    }
    for picture in layout.icons.glob("*.png"):
        files[f"{icons}/{picture.stem}x{picture.stem}/apps/{APPLICATION_ID}.png"] = picture
    for name, source in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / name)
    (root / "DEBIAN" / "postinst").chmod(0o755)
    (root / "usr" / "bin").mkdir()
    (root / "usr" / "bin" / "deskhand").symlink_to("/opt/deskhand/deskhand")


def _set_modes(root: Path) -> None:
    """Readable by all and writable by the owner, whatever the builder's umask."""
    for path in (root, *root.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def _control(root: Path, architecture: str) -> str:
    files = [file for file in root.rglob("*") if file.is_file() and not file.is_symlink()]
    linked = _linked_packages(root, [file for file in files if _is_native(file)])
    # Drivers, and libraries that are opened by name, show in no file's header.
    fonts = next(name for name in FOR_RUNNING if name.startswith("fonts-"))
    opened = {*FOR_RUNNING, "ca-certificates", "hicolor-icon-theme", "libwayland-egl1"} - {fonts}
    named = {re.sub(r"(t64)?( .*)?$", "", dependency) for dependency in linked}
    name, address = os.environ.get("DEBFULLNAME", "Deskhand"), os.environ.get("DEBEMAIL", "root@localhost")
    return _CONTROL.format(
        version=VERSION,
        architecture=architecture,
        maintainer=f"{name} <{address}>",
        kibibytes=sum(-(-file.stat().st_size // 1024) for file in files),
        depends=", ".join(sorted([*linked, *(opened - named)])),
        fonts=fonts.replace("|", " | "),
        description=DESCRIPTION.rstrip("."),
    )


def _is_native(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF" and file.name not in _OPTIONAL_PLUGINS


def _linked_packages(root: Path, files: list[Path]) -> list[str]:
    """With the least version of each that has every symbol in use. That of libc6 is the glibc floor."""
    (root.parent / "control").write_text("Source: deskhand\n\nPackage: deskhand\nArchitecture: any\n")
    own = sorted({f"-l{file.parent}" for file in files if file.name.startswith("lib")})
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *own, *map(str, files)]
    done = subprocess.run(command, cwd=root.parents[1], capture_output=True, text=True)
    if done.returncode:
        raise BuildError(f"The dependencies could not be worked out:\n{done.stderr[-2000:]}")
    return done.stdout.strip().partition("=")[2].split(", ")
