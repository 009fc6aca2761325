"""Run inside the packaged app by the smoke test: uses each thing that a library loads only when asked.

PyInstaller cannot see such imports, so their absence would otherwise show only on a user's computer.
"""

from __future__ import annotations

import importlib
import io
import pkgutil
import sqlite3
import subprocess
import sys
import traceback
import zoneinfo
from contextlib import closing

from app.packaged import NOTICES, TOOLS, bundled, plain_python


def own_modules() -> None:
    for name in ("app", "robot", "scheduler", "vision"):
        modules = list(pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."))
        assert modules, name
        for module in modules:
            try:
                importlib.import_module(module.name)
            except ImportError:
                if sys.platform != "win32" or "emulator" not in module.name:  # it needs a pseudo-terminal
                    raise


def model_client() -> None:
    import openai

    with openai.OpenAI(api_key="unused", base_url="http://localhost") as client:
        assert client.chat.completions and client.audio.transcriptions and client.models


def keyring_backends() -> None:
    from importlib.metadata import entry_points

    assert len([point.load() for point in entry_points(group="keyring.backends")]) >= 3


def serial_addresses() -> None:
    import serial

    with serial.serial_for_url("loop://") as port:
        port.write(b"x")
        assert port.read() == b"x"


def pictures() -> None:
    import imagehash
    from PIL import Image
    from PySide6.QtGui import QImageReader

    for kind in ("PNG", "JPEG", "WEBP", "GIF", "TIFF", "BMP"):
        Image.new("RGB", (32, 32)).save(file := io.BytesIO(), kind)
        imagehash.phash(Image.open(file))
    assert {b"jpeg", b"svg"} <= {kind.data() for kind in QImageReader.supportedImageFormats()}


def text_reading() -> None:
    import numpy as np
    from PIL import Image, ImageDraw

    from vision.reading.engine import Engine
    from vision.worker import Worker

    picture = Image.new("RGB", (400, 96), "white")
    ImageDraw.Draw(picture).text((20, 24), "BUILD FAILED", "black", font_size=32)
    with closing(Worker(Engine)) as worker:
        lines = worker.submit(Engine.read, np.asarray(picture)).result()
    assert [line.text for line in lines] == ["BUILD FAILED"], lines


def cameras() -> None:
    import cv2

    assert cv2.videoio_registry.getCameraBackends()


def sound() -> None:
    import miniaudio

    assert miniaudio.get_enabled_backends()


def chinese() -> None:
    import opencc
    from PySide6.QtCore import QLibraryInfo, QTranslator

    assert opencc.OpenCC("t2s").convert("紅色") == "红色"
    assert QTranslator().load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))


def time_zones() -> None:
    import tzlocal

    zoneinfo.reset_tzpath([])  # not every system has its own
    assert zoneinfo.ZoneInfo("Asia/Shanghai") and tzlocal.get_localzone()


def text_search() -> None:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize=trigram)")


def redis_client() -> None:
    import redis.asyncio

    assert redis.asyncio.Redis().connection_pool


def file_locks() -> None:
    from filelock import FileLock

    assert not FileLock("unused").is_locked


def files() -> None:
    importlib.import_module("uv")
    for name in (NOTICES, f"{TOOLS}/uv*", "resources/workers/host.py", "resources/ros/bridge.py"):
        assert bundled(name), name


def interpreter() -> None:
    code = "import ctypes, hashlib, lzma, sqlite3, ssl, sys, zlib; print(sys.prefix)"
    prefix = subprocess.check_output([plain_python(), "-I", "-c", code], text=True).strip()
    assert any(folder.samefile(prefix) for folder in plain_python().parents[:2]), prefix


def main() -> int:
    libraries = (model_client, keyring_backends, serial_addresses, pictures, cameras, sound, chinese)
    others = (text_reading, time_zones, text_search, redis_client, file_locks, files, interpreter)
    status = 0
    for check in (own_modules, *libraries, *others):
        try:
            check()
        except Exception:
            traceback.print_exc()
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
