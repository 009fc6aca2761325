"""Runs resources/ros/bridge.py in the user's Python, and talks to it. Its pipes are served by threads."""

from __future__ import annotations

import json
import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO

import resources
from app.gateways.views import Json
from app.storage.sections.ros import RosSettings

log = logging.getLogger(__name__)

SCRIPT = resources.ROOT / "ros" / "bridge.py"
INTERFACE = resources.ROOT / "ros" / "interfaces" / "deskhand_msgs"

_PATIENCE = 2.0  # s for it to end by itself
_MOST_UNSENT = 5000  # lines; with more it has stopped reading
_MOST_LOGGED = 200  # lines of one run
# A setup script must see no arguments, and must not touch the pipes.
_SOURCE = 'deskhand=("$@"); set --; source "${deskhand[0]}" >&2 </dev/null && exec "${deskhand[@]:1}"'
_OURS = (
    "DESKHAND_",
    "OPENAI_",
    "QT_",
    "_PYI_",
    "MUJOCO_GL",
    "PYOPENGL_PLATFORM",
    "PYTHONHOME",
    "VIRTUAL_ENV",
)


def environment() -> dict[str, str]:
    """The user's own, without our secrets and without what would lead their Python to our libraries."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
    is_ours = sys.prefix != sys.base_prefix or getattr(sys, "frozen", False)
    for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"):
        if is_ours and name in variables:
            folders = variables[name].split(os.pathsep)
            variables[name] = os.pathsep.join(f for f in folders if not Path(f).is_relative_to(sys.prefix))
    return variables


def _command(settings: RosSettings) -> list[str]:
    command = [os.path.expanduser(settings.python), str(SCRIPT), settings.model_dump_json()]  # noqa: PTH111
    if not settings.setup_script:
        return command
    return ["bash", "-c", _SOURCE, "bash", str(Path(settings.setup_script).expanduser()), *command]


class Bridge:
    """One run of it. Making it blocks, and raises OSError."""

    def __init__(self, settings: RosSettings) -> None:
        self.last_words = ""  # on its standard error
        self._process = process = subprocess.Popen(
            _command(settings),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment(),
            start_new_session=True,  # Ctrl+C is for Deskhand, which still takes Stop while it parks
        )
        self._unsent: SimpleQueue[Json | None] = SimpleQueue()
        self._logging = _start(self._log, process.stderr)
        _start(self._write, process.stdin)

    def send(self, message: Json) -> None:
        """From any thread. It never blocks."""
        if self._unsent.qsize() < _MOST_UNSENT:
            self._unsent.put(message)
        else:
            self._process.kill()

    def messages(self) -> Iterator[Json]:
        """Blocks for each, until it ends."""
        assert self._process.stdout is not None
        with self._process.stdout as pipe:
            for line in pipe:
                with suppress(ValueError):  # a wrapper of the user's may print something first
                    if isinstance(message := json.loads(line), dict):
                        yield message

    def end(self) -> int:
        """Blocks. Returns its exit status."""
        self._unsent.put(None)
        try:
            self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            self._process.kill()
        self._logging.join(_PATIENCE)
        return self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # it ends when its input does, also after a crash of ours
            while (message := self._unsent.get()) is not None:
                pipe.write(json.dumps(message).encode() + b"\n")
                pipe.flush()

    def _log(self, pipe: IO[bytes]) -> None:
        with pipe:
            for number, line in enumerate(pipe):
                if words := line.decode(errors="replace").strip()[:300]:
                    self.last_words = words
                    if number < _MOST_LOGGED:
                        log.info("ROS bridge: %s", words)


def _start(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=work, args=(pipe,), name="ros pipe", daemon=True)
    thread.start()
    return thread
