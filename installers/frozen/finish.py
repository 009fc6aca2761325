"""The steps after PyInstaller: add the interpreter and the notices, and refuse what is under the GPL."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from app.packaged import INTERPRETER, NOTICES
from installers.frozen.gpl import gpl_files, is_gpl
from installers.frozen.interpreter import copy_interpreter, tidy_native_files
from installers.frozen.layout import BuildError, Layout
from installers.frozen.notices import components, notices


def finish(layout: Layout) -> None:
    copy_interpreter(layout.data / INTERPRETER)
    if sys.platform == "linux":
        tidy_native_files(layout.data, "libpython*", "python3*/lib-dynload/*.so")

    # PyInstaller's run-time hooks are in it, which brings in the licence of its bootloader too.
    manifest = json.loads(layout.manifest.read_bytes())
    found = components(source for _, source, _ in manifest if source and Path(source).is_absolute())
    problems = [f"{each.name} is under {each.licence}" for each in found if is_gpl(each.licence)]
    if problems := [*problems, *gpl_files(layout.app)]:
        raise BuildError("\n  ".join(["These may not be bundled:", *problems]))
    (layout.data / NOTICES).write_text(notices(found), encoding="utf-8")

    if sys.platform == "darwin":  # the app looks among its code, but only code may lie there
        for name in (INTERPRETER, NOTICES):
            (layout.app / "Contents" / "Frameworks" / name).symlink_to(Path("..", "Resources", name))


if __name__ == "__main__":
    try:
        finish(Layout(Path(sys.argv[1])))
    except BuildError as error:
        sys.exit(str(error))
