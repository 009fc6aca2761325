"""Traces each file of a built app to whoever made it, and gathers their licences."""

from __future__ import annotations

import os
import platform
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from installers.frozen.contents import is_from_system
from installers.frozen.gpl import BOOTLOADER_LICENCE
from installers.frozen.layout import CHECKOUT, VERSION, BuildError

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice|thirdpartynotices)(?!.*\.pyc?$)", re.IGNORECASE)
_TEXTS = Path(__file__).parent / "licences"  # for wheels that bring none
# Of these tools only the bootloader and the run-time hooks are bundled, which have licences of their own.
_BUNDLED_PARTS = {
    "pyinstaller": f"{BOOTLOADER_LICENCE} AND Apache-2.0",
    "pyinstaller-hooks-contrib": "Apache-2.0",
}
_LONGEST_NAME = 100  # characters; some packages put their whole licence where its name belongs
_RULE = "=" * 80
_PREFACE = f"""\
Third-party notices for Deskhand {VERSION}

Deskhand is under the Apache License 2.0. It comes with the software below, each under its own licence.
Where there is a choice, it is used under a licence other than the GPL.

Libraries under the LGPL (Qt and PySide, and those that OpenCV, Shapely, NumPy and SciPy bring, such as FFmpeg
and GEOS) are separate files, which you may replace with builds of your own. Their code is unchanged. Its
source is available from each package's address, and Qt's from https://download.qt.io/official_releases/.
Qt's own third-party components are listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.
"""


@dataclass(frozen=True)
class Component:
    name: str
    version: str
    licence: str
    address: str
    texts: tuple[Path, ...]


def components(sources: Iterable[str]) -> list[Component]:
    """Whose these files are. Raises BuildError if one cannot be traced."""
    installed = {package.name: package.files or () for package in distributions()}
    owners = {
        os.path.normpath(str(file.locate())): name for name, files in installed.items() for file in files
    }
    packages, system_files = set(), set()
    for source in map(os.path.normpath, sources):
        if source in owners:
            packages.add(owners[source])
        elif is_from_system(source):
            system_files.add(Path(source))
    found = {_python(), *_within_resources(), *map(_of_system, system_files)}
    found |= {_of_package(distribution(name)) for name in packages - {"deskhand"}}
    return sorted(found, key=lambda component: component.name.lower())


def notices(found: list[Component]) -> str:
    parts = [_PREFACE, *(f"  {each.name} {each.version}: {each.licence}" for each in found)]
    for each in found:
        parts += ["", _RULE, f"{each.name} {each.version}", each.licence, each.address, _RULE, ""]
        texts = (file.read_text(encoding="utf-8", errors="replace").strip() for file in each.texts)
        parts += [f"{text}\n" for text in dict.fromkeys(texts)]
    return "\n".join([*parts, _RULE, "Deskhand", _RULE, (CHECKOUT / "LICENSE").read_text(encoding="utf-8")])


def _of_package(package: Distribution) -> Component:
    metadata = package.metadata
    classified = [
        line.rpartition(" :: ")[2] for line in metadata.get_all("Classifier", []) if "License ::" in line
    ]
    stated = (metadata.get_all("License-Expression") or metadata.get_all("License") or [""])[0].strip()
    licence = stated if 0 < len(stated) <= _LONGEST_NAME else " AND ".join(classified)
    if not (licence := _BUNDLED_PARTS.get(package.name, licence)):
        raise BuildError(f"The package {package.name} declares no licence.")
    texts = [Path(str(file.locate())) for file in package.files or () if _LICENCE_FILE.match(file.name)]
    if "LGPL-3.0" in licence:
        texts += [_TEXTS / "LGPL-3.0.txt", _TEXTS / "GPL-3.0.txt"]  # the first is a supplement to the second
    texts += _TEXTS.glob(f"{package.name}.txt")
    if not texts:
        raise BuildError(f"{package.name} has no licence text. Add it as {_TEXTS / package.name}.txt.")
    links = [*metadata.get_all("Home-page", []), *metadata.get_all("Project-URL", []), ""]
    return Component(package.name, package.version, licence, links[0].rpartition(" ")[2], tuple(texts))


def _python() -> Component:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    if not (texts := tuple(filter(Path.exists, places))):
        raise BuildError(f"Python's licence is not at {places[0]}.")
    return Component("Python", platform.python_version(), "PSF-2.0", "https://www.python.org", texts)


def _within_resources() -> Iterator[Component]:
    for text in (CHECKOUT / "resources").rglob("*.LICENSE"):
        yield Component(
            text.with_suffix("").relative_to(CHECKOUT).as_posix(), "(data)", "See below", "", (text,)
        )


def _of_system(file: Path) -> Component:
    if sys.platform == "linux":
        asked = subprocess.run(["dpkg-query", "--search", f"*/{file.name}"], capture_output=True, text=True)
        if name := asked.stdout.partition(":")[0]:
            shown = ["dpkg-query", "--show", "--showformat=${Version} ${Homepage}\n", name]
            version, _, address = subprocess.check_output(shown, text=True).splitlines()[0].partition(" ")
            return Component(
                name, version, "See below", address, (Path("/usr/share/doc", name, "copyright"),)
            )
    raise BuildError(f"{file} would be bundled, but belongs to no known package.")
