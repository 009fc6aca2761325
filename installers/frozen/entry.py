"""Where the packaged app starts: as the `deskhand` command, or as one of its own child processes.

Deskhand starts a child as `sys.executable -P -m MODULE ...`. Here that is this program, so it takes
those arguments as Python would, and no other code needs to know whether it is packaged.
"""

from __future__ import annotations

import os
import runpy
import sys
from collections.abc import MutableMapping
from pathlib import Path

_OWN_MODULES = ("app.", "robot.", "scheduler.", "vision.", "installers.frozen.")


def restore(variables: MutableMapping[str, str], bundle: Path) -> None:
    """Undo what PyInstaller has set, so that no other program that we start loads our libraries.

    This process has no more use for it, and a child of our own sets it up afresh.
    """
    for name in [name for name in variables if name.startswith("_PYI_")]:
        del variables[name]
    variables.pop("LD_LIBRARY_PATH_ORIG", None)
    for name in ("PATH", "LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        folders = variables.get(name, "").split(os.pathsep)
        others = [folder for folder in folders if not Path(folder).is_relative_to(bundle)]
        if not others:
            del variables[name]
        elif others != folders:
            variables[name] = os.pathsep.join(others)


def _keep_libraries_private(bundle: Path) -> None:
    restore(os.environ, bundle)
    if sys.platform == "win32":
        import ctypes

        os.add_dll_directory(str(bundle))  # unlike PyInstaller's DLL directory, children do not inherit it
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def _provide_streams() -> None:
    """A windowed program on Windows has none, unless whoever started it gave it pipes."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def main() -> int:
    _keep_libraries_private(Path(vars(sys)["_MEIPASS"]))
    _provide_streams()
    match sys.argv[1:]:
        case ["-P", "-m", module, *arguments] if module.startswith(_OWN_MODULES):
            sys.argv[1:] = arguments
            runpy.run_module(module, run_name="__main__", alter_sys=True)
            return 0

    import multiprocessing

    multiprocessing.freeze_support()  # in one of its children, this does not return

    from app.cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
