"""Signs the built Deskhand.app and puts it in a disk image, which is notarised if there are credentials."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from installers.frozen.layout import VERSION, BuildError, Layout

_IDENTITY, _NOTARY = "DESKHAND_SIGNING_IDENTITY", "DESKHAND_NOTARY_PROFILE"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # for one processor, and for several
_REASONS = {
    "NSCameraUsageDescription": (
        "Deskhand looks at the desk to find things for the arm, and for the rules that you set.",
        "Deskhand 通过摄像头查看桌面，为机械臂寻找物体，并执行你设定的规则。",
    ),
    "NSMicrophoneUsageDescription": (
        "Deskhand listens when you choose to speak to it.",
        "当你选择语音输入时，Deskhand 会使用麦克风。",
    ),
    "NSScreenCaptureUsageDescription": (
        "Deskhand reads the screen for the rules that you set, and when you ask about it.",
        "Deskhand 会按你设定的规则读取屏幕，也会在你询问屏幕内容时读取。",
    ),
}
INFO = {
    **{key: english for key, (english, _) in _REASONS.items()},
    "CFBundleLocalizations": ["en", "zh-Hans"],
    "LSApplicationCategoryType": "public.app-category.productivity",
    "NSHighResolutionCapable": True,
}


def check_tools() -> None:
    if not shutil.which("codesign"):
        raise BuildError("Install Apple's tools first: xcode-select --install")


def make(layout: Layout) -> Iterator[Path]:
    chinese = layout.data / "zh-Hans.lproj" / "InfoPlist.strings"
    chinese.parent.mkdir(exist_ok=True)
    chinese.write_text("".join(f'"{key}" = "{text}";\n' for key, (_, text) in _REASONS.items()), "utf-8")
    _sign_app(layout)

    image = layout.dist / f"Deskhand-{VERSION}-{platform.machine()}.dmg"
    with tempfile.TemporaryDirectory(dir=layout.work) as folder:
        _run("ditto", layout.app, Path(folder, layout.app.name))
        Path(folder, "Applications").symlink_to("/Applications")
        _run(
            "hdiutil", "create", "-volname", "Deskhand", "-srcfolder", folder, "-format", "ULMO", "-ov", image
        )
    if identity := os.environ.get(_IDENTITY):
        _run("codesign", "--sign", identity, "--timestamp", image)
        if profile := os.environ.get(_NOTARY):
            _run("xcrun", "notarytool", "submit", image, "--keychain-profile", profile, "--wait")
            _run("xcrun", "stapler", "staple", image)
    yield image


def _sign_app(layout: Layout) -> None:
    """From the inside out. With no identity the signature is ad hoc, which Apple's processors still need."""
    identity = os.environ.get(_IDENTITY)
    sign: list[str | Path] = ["codesign", "--force", "--sign", identity or "-"]
    sign += ["--entitlements", Path(__file__).with_name("entitlements.plist")]
    if identity:
        sign += ["--options", "runtime", "--timestamp"]
    _run(*sign, *filter(_is_code, layout.data.rglob("*")))  # --deep does not look among resources
    _run(*sign, "--deep", layout.app)
    _run("codesign", "--verify", "--deep", "--strict", layout.app)


def _is_code(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) in _MACH_O


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
