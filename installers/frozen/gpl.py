"""Finds what is under the GPL in a built app, which is to be distributed under the Apache licence.

The LGPL is allowed, for libraries that stay separate files. So are the GPL's exceptions that cover any
program: PyInstaller's for its bootloader, and GCC's for the Fortran runtime in NumPy and SciPy.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from installers.frozen.contents import QT_MODULES, QT_PLATFORM_LIBRARIES, qt_module_of

BOOTLOADER_LICENCE = "GPL-2.0-or-later WITH Bootloader-exception"
_GPL = re.compile(r"(?<!L)GPL|GNU (Affero )?General Public", re.IGNORECASE)
_NATIVE = re.compile(r"\.(so(\.[\d.]+)?|dylib|dll|pyd)$")
_GPL_LIBRARY = re.compile(
    r"(lib|_)?(readline|gdbm|x264|x265|xvidcore|postproc|rubberband|vidstab|fftw3f?|gsl|jbig|poppler)(\b|_)"
)
_FFMPEG_LIBRARY = re.compile(r"avcodec|avformat|avutil|avfilter|ffmpeg")
_FFMPEG_LICENCE = re.compile(rb"libav\w+ license: ([ -~]+)")


def is_gpl(licence: str) -> bool:
    """Whether a package's declared licence leaves no choice but the GPL."""
    licence = licence.replace(BOOTLOADER_LICENCE, "")
    # With brackets, an alternative may not stand for the whole.
    choices = [licence] if "(" in licence and " AND " in licence else licence.split(" OR ")
    return all(_GPL.search(choice) for choice in choices)


def gpl_files(app: Path) -> Iterator[str]:
    """Wheels carry libraries that their declared licence does not mention, so the files are looked at too."""
    for file in sorted(app.rglob("*")):
        if file.is_symlink() or not file.is_file():
            continue
        name = file.relative_to(app).as_posix()
        module = qt_module_of(name[name.find("PySide6/") :])
        if module and module not in (*QT_MODULES, *QT_PLATFORM_LIBRARIES):
            yield f"{name} is not among the Qt modules that are known to be under the LGPL"
        elif _NATIVE.search(file.name) and (problem := _library_problem(file)):
            yield f"{name} {problem}"


def _library_problem(file: Path) -> str | None:
    if _GPL_LIBRARY.match(file.name):
        return "is under the GPL"
    if _FFMPEG_LIBRARY.search(file.name):
        stated = {licence.decode() for licence in _FFMPEG_LICENCE.findall(file.read_bytes())}
        if others := sorted(licence for licence in stated if not licence.startswith("LGPL")):
            return f"is an FFmpeg whose licence is {others[0]}"
    return None
