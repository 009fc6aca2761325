"""Ships a plain copy of the building Python, on which uv builds the environments of optional parts.

The app's own executable cannot serve: it is no interpreter, and has only the modules that the app uses.
"""

from __future__ import annotations

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from installers.frozen.layout import BuildError

_NAME = f"python3.{sys.version_info.minor}"
_LEFT_OUT = shutil.ignore_patterns(
    *("readline.*", "_gdbm.*", "_dbm.*"),  # they link libraries that are under the GPL
    *("_curses*", "_crypt.*", "nis.*", "ossaudiodev.*"),  # they need libraries that not every system has
    *("_tkinter.*", "tkinter", "idlelib", "turtle*", "tcl*", "tk*.dll"),
    *("test", "_test*", "_ctypes_test.*", "_xx*", "xx*", "ensurepip", "lib2to3", "pydoc_data", "config-3.*"),
    *("__pycache__", "site-packages", "sitecustomize.py", "EXTERNALLY-MANAGED"),
)


def copy_interpreter(target: Path) -> None:
    library = _copy_for_windows(target) if sys.platform == "win32" else _copy_for_unix(target)
    # The folder will be read-only, so Python could not keep what it compiles.
    compile_all = ["-m", "compileall", "-qq", "--invalidation-mode", "unchecked-hash", "-s", target]
    subprocess.run([sys.executable, *map(str, compile_all), library], check=True)


def tidy_native_files(folder: Path, *patterns: str) -> None:
    """On Linux, remove the debugging data and the building machine's paths from Python's own files."""
    files = [file for pattern in patterns for file in folder.glob(pattern) if not file.is_symlink()]
    if files:
        subprocess.run(["strip", "--strip-unneeded", *files], check=True)
        _patchelf("--remove-rpath", *files)


def _copy_for_windows(target: Path) -> Path:
    home = Path(sys.base_prefix)
    for name in ("DLLs", "Lib", "include", "libs"):
        shutil.copytree(home / name, target / name, ignore=_LEFT_OUT)
    for file in (*home.glob("python*.exe"), *home.glob("python3*.dll"), *home.glob("vcruntime*.dll")):
        shutil.copy(file, target)
    return target / "Lib"


def _copy_for_unix(target: Path) -> Path:
    if sysconfig.get_config_var("PYTHONFRAMEWORK"):
        raise BuildError("A framework build of Python cannot be moved. Use one from 'uv python install'.")
    library, program = target / sys.platlibdir / _NAME, target / "bin" / _NAME
    shutil.copytree(sysconfig.get_path("stdlib"), library, ignore=_LEFT_OUT)
    shutil.copytree(sysconfig.get_path("include"), target / "include" / _NAME)  # ALFWorld compiles C
    program.parent.mkdir()
    shutil.copy(Path(sys.executable).resolve(), program)
    for file in Path(sys.base_prefix, "lib").glob(f"lib{_NAME}.*"):
        if not file.is_symlink() and file.suffix != ".a":
            shutil.copy(file, target / "lib")
    if sys.platform == "linux":
        tidy_native_files(target, "bin/*", "lib/libpython*", "lib*/*/lib-dynload/*.so")
        _patchelf("--set-rpath", "$ORIGIN/../lib", program)
    return library


def _patchelf(*arguments: str | Path) -> None:
    subprocess.run([Path(sysconfig.get_path("scripts"), "patchelf"), *arguments], check=True)
