"""What goes into the app beyond what PyInstaller finds by itself, and what is taken out again."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path, PurePath

from app.packaged import TOOLS
from installers.frozen.layout import CHECKOUT, OWN_PACKAGES

Entry = tuple[str, str, str]  # PyInstaller's: the name in the app, where it comes from, and its kind

# These import their modules by name, which PyInstaller cannot follow.
_WHOLE_PACKAGES = ("filelock", "omegaconf", "openai", "rapidocr", "serial")
_NAMED_MODULES = ("_cffi_backend", "installers.frozen.selfcheck", "prometheus_client", "tzdata")
_GL_BINDINGS = {"linux": ("egl", "osmesa", "glfw"), "darwin": ("cgl", "glfw"), "win32": ("glfw",)}
_UNUSED_MODULES = re.compile(r"rapidocr\.inference_engine\.(?!base|onnxruntime)")

# The support bundle gives their versions, which it reads from their metadata.
DESCRIBED = ("deskhand", "keyring", "mss", "mujoco-core", "numpy", "openai", "pyserial", "pyside6-essentials")

# readline and gdbm are under the GPL; the others are tools that nothing needs at run time.
EXCLUDED_MODULES = (
    *("readline", "_gdbm", "_dbm", "curses", "_curses", "tkinter", "_tkinter", "OpenGL.Tk"),
    *("pip", "pkg_resources", "setuptools", "_distutils_hack", "pytest", "test"),
)

QT_MODULES = ("Core", "DBus", "Gui", "Network", "OpenGL", "Svg", "Widgets")
QT_PLATFORM_LIBRARIES = ("WaylandClient", "WlShellIntegration", "XcbQpa")
_QT_LIBRARY = re.compile(r"PySide6/(?:Qt/lib/)?(?:lib)?Qt6?([A-Z]\w*)\.")
_QT_PLUGIN = re.compile(r"PySide6/(?:Qt/)?plugins/(.*)")
_WANTED_QT_PLUGIN = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)"
    r"|imageformats/(lib)?q(gif|ico|jpeg|svg|tiff|webp)\."
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|(iconengines|platformthemes|styles|xcbglintegrations|wayland-(decoration|shell)[^/]*)/"
    r"|wayland-graphics-integration-client/libqt-plugin-wayland-egl"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/(?!qtbase_zh_CN)"
    r"|onnxruntime/capi/(lib)?onnxruntime\.(so|\d|dll)"  # its Python module has all of this built in
    r"|opencc/clib/(bin|include|lib|lib64)/"
    r"|cv2/data/.*\.xml"
    r"|.*\.dist-info/(direct_url\.json|RECORD|sboms/)"  # some name the building machine's folders
    r"|api-ms-win-|ucrtbase\.dll"  # part of Windows since version 10
)
# Every other library of a Linux system stays the system's: its GL driver must find the versions that it
# was built for, and OpenSSL gets its fixes. These few are often absent, or go by another name.
_CARRIED_SYSTEM_LIBRARIES = re.compile(r"lib(bz2|xcb-(cursor|icccm|image|keysyms|render-util|util))\.so")
_PARTS_OF_PYTHON = ("base_library.zip", "libpython", "msvcp", "python3", "vcruntime")  # wherever they lie


def hidden_imports() -> list[str]:
    # The scripts in `resources` run in other environments, and ship as files.
    packages = [*(name for name in OWN_PACKAGES if name != "resources"), *_WHOLE_PACKAGES]
    modules = [module for package in packages for module in _modules_of(package)]
    bindings = [f"mujoco.{kind}" for kind in _GL_BINDINGS[sys.platform]]
    return [*(name for name in modules if not _UNUSED_MODULES.match(name)), *bindings, *_NAMED_MODULES]


def data_files() -> list[tuple[str, str]]:
    return [*_files_of("resources", "*"), *_files_of("rapidocr", "*.yaml", "*.onnx")]


def binaries() -> list[tuple[str, str]]:
    """Those that are opened by path, and uv."""
    from uv import find_uv_bin

    libraries = ("lib*.so*", "*.dylib", "*.dll")
    return [*_files_of("mujoco", *libraries), *_files_of("glfw", *libraries), (find_uv_bin(), TOOLS)]


def qt_module_of(name: str) -> str | None:
    match = _QT_LIBRARY.match(PurePath(name).as_posix())
    return match[1] if match else None


def is_from_system(source: str) -> bool:
    """Whether a file is neither Python's, nor a package's, nor ours."""
    homes = (Path(sys.prefix), Path(os.__file__).parent, CHECKOUT)
    path = Path(source)
    if path.name.lower().startswith(_PARTS_OF_PYTHON):
        return False
    if sys.base_prefix != "/usr" and path.is_relative_to(sys.base_prefix):
        return False
    return not any(map(path.is_relative_to, homes))


def wanted(entries: Iterable[Entry]) -> list[Entry]:
    """Without what is not used, and without the links to that."""
    return [entry for entry in entries if _is_wanted(*entry)]


def _is_wanted(name: str, source: str, kind: str) -> bool:
    if kind == "SYMLINK":
        name = source
    elif kind == "BINARY" and sys.platform == "linux" and is_from_system(source):
        return bool(_CARRIED_SYSTEM_LIBRARIES.match(name))
    name = PurePath(name).as_posix()
    if module := qt_module_of(name):
        return module in (*QT_MODULES, *QT_PLATFORM_LIBRARIES)
    if plugin := _QT_PLUGIN.match(name):
        return bool(_WANTED_QT_PLUGIN.match(plugin[1]))
    return not _UNUSED_FILES.match(name)


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec is not None and spec.origin is not None, package
    return Path(spec.origin).parent


def _modules_of(package: str) -> Iterator[str]:
    folder = _folder_of(package)
    for file in sorted(folder.rglob("*.py")):
        module = ".".join(file.relative_to(folder.parent).with_suffix("").parts)
        yield module.removesuffix(".__init__")


def _files_of(package: str, *patterns: str) -> Iterator[tuple[str, str]]:
    folder = _folder_of(package)
    for file in sorted(file for pattern in patterns for file in folder.rglob(pattern)):
        if file.is_file() and "__pycache__" not in file.parts:
            yield str(file), str(file.parent.relative_to(folder.parent))
