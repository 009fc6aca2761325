"""Which Pythons Deskhand runs on, and where to find one."""

# Like bootstrap.py, this file must load on Python 3.6.

import platform
import shutil

from installers.processes import BootstrapError, succeeds

SUPPORTED_PYTHONS = ((3, 13), (3, 12), (3, 11))
VERSION_CHECK = f"import sys; sys.exit(sys.version_info[:2] not in {SUPPORTED_PYTHONS})"


def find_supported_python() -> "list[str]":
    """The command for a Python that Deskhand supports."""
    versions = [f"{major}.{minor}" for major, minor in SUPPORTED_PYTHONS]
    candidates = [[f"python{version}"] for version in versions]
    candidates += [["py", f"-{version}"] for version in versions]  # the launcher on Windows
    for name, *options in [*candidates, ["python3"], ["python"]]:
        program = shutil.which(name)
        # Being on PATH proves nothing: version managers leave stubs for what is not selected.
        if program and succeeds([program, *options, "-c", VERSION_CHECK]):
            return [program, *options]
    raise BootstrapError(
        f"Deskhand needs Python {versions[-1]} to {versions[0]}, but this is {platform.python_version()} "
        "and no suitable one is on PATH. Install one, for instance from https://www.python.org/downloads/, "
        "and start again."
    )
