# PyInstaller's recipe. Run installers/build.py, which sets up what it needs.
import json
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, str(Path(SPECPATH).parents[1]))

from installers.frozen import contents
from installers.frozen.icons import write_icons
from installers.frozen.layout import APPLICATION_ID, CHECKOUT, VERSION, Layout

layout = Layout(Path(DISTPATH).parent)
write_icons(layout.icons)

found = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(CHECKOUT)],
    binaries=contents.binaries(),
    datas=[*contents.data_files(), *(file for name in contents.DESCRIBED for file in copy_metadata(name))],
    hiddenimports=contents.hidden_imports(),
    excludes=list(contents.EXCLUDED_MODULES),
)
files = contents.wanted([*found.binaries, *found.datas])
scripts = found.scripts
if sys.platform == "linux":
    # This hook loads Qt into every process, the arm's included, to tell it what it finds by itself here.
    scripts = [script for script in scripts if script[0] != "pyi_rth_pyside6"]
layout.manifest.write_text(json.dumps([*files, *found.pure, *scripts]), encoding="utf-8")

modules = PYZ(found.pure)
icon = str(layout.icons / "deskhand.ico") if sys.platform == "win32" else None
# Windows has programs with a console and programs without. On macOS, that flag makes a program an app.
consoles = {"win32": {"deskhand": True, "deskhandw": False}, "darwin": {"deskhand": False}}
programs = [
    EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.get(sys.platform, {"deskhand": True}).items()
]
folder = COLLECT(*programs, files, name="deskhand", upx=False)

if sys.platform == "darwin":
    from installers.macos.packages import INFO

    icon = str(layout.icons / "deskhand.icns")
    BUNDLE(folder, name=layout.app.name, icon=icon, bundle_identifier=APPLICATION_ID, version=VERSION, info_plist=INFO)
