#!/usr/bin/env python3
"""Checks a built `deskhand` program from outside, on any system. It needs only the standard library."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

PATIENCE = 600.0  # s for any one thing, on a slow and busy machine
PICK = "put the red cube in the box"

Found = TypeVar("Found")


class SmokeError(Exception):
    pass


def expect(holds: object, what: object) -> None:
    if not holds:
        raise SmokeError(what)


def wait_for(what: str, look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        expect(time.monotonic() < deadline, f"Gave up waiting for {what}.")
        time.sleep(2)
    return found


@dataclass(frozen=True)
class Program:
    command: Sequence[str | Path]
    variables: Mapping[str, str]
    folder: Path  # for scratch files

    def run(self, *arguments: str | Path, check: bool = True) -> str:
        done = subprocess.run(
            [*self.command, *arguments],
            env=self.variables,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
        said = f"{arguments} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
        expect(not (check and done.returncode), said)
        return done.stdout

    def ask(self, *arguments: str | Path, check: bool = True) -> Any:
        return json.loads(self.run(*arguments, "--json", check=check))

    @contextmanager
    def started(self, *arguments: str, pipes: bool = False) -> Iterator[subprocess.Popen[str]]:
        with subprocess.Popen(
            [*self.command, *arguments],
            env=self.variables,
            cwd=self.folder,
            stdin=subprocess.PIPE if pipes else subprocess.DEVNULL,
            stdout=subprocess.PIPE if pipes else subprocess.DEVNULL,
            encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                process.terminate()
                try:
                    process.wait(PATIENCE)
                finally:
                    process.kill()

    @contextmanager
    def running(self, *arguments: str) -> Iterator[None]:
        """The window or `serve`, once it answers."""
        with self.started(*arguments) as process:

            def answers() -> bool:
                expect(process.poll() is None, f"It ended with {process.returncode}.")
                return "error" not in self.ask("status", check=False)

            wait_for("the app", answers)
            yield

    @property
    def home(self) -> Path:
        return Path(self.variables["DESKHAND_HOME"])


def libraries(program: Program) -> None:
    expect(re.search(r"\d+\.\d+", program.run("--version")), "It gave no version.")
    program.run("-P", "-m", "installers.frozen.selfcheck")


def pick_and_place(program: Program) -> None:
    turns = program.ask("do", PICK, "把红色方块放到垫子上")["turns"]
    expect([turn["status"] for turn in turns] == ["done", "done"], turns)


def worker_pool(program: Program) -> None:
    program.run("episodes", "collect", "-n", "2")


def mcp(program: Program) -> None:
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    with program.started("mcp", pipes=True) as server:
        assert server.stdin and server.stdout
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print(json.dumps(request), file=server.stdin, flush=True)
        answer = server.stdout.readline()
        expect('"serverInfo"' in answer, answer)


def gateways(program: Program) -> None:
    settings = program.home / "settings.toml"
    settings.write_text("[http]\nenabled = true\nport = 0\n[mcp]\nenabled = true\nport = 0\n")

    def settled() -> Any:
        states = program.ask("status")["gateways"]
        return states if all(states[name]["health"] in ("up", "down") for name in ("http", "mcp")) else None

    with program.running("serve"):
        states = wait_for("the gateways", settled)
        address = re.search(r"127\.0\.0\.1:\d+", states["http"]["detail"])
        if address is None or states["mcp"]["health"] != "up":
            raise SmokeError(states)
        token = (program.home / "token").read_text().strip()
        request = urllib.request.Request(
            f"http://{address[0]}/chat",
            json.dumps({"text": PICK}).encode(),
            {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=PATIENCE) as response:
            outcome = json.load(response)
        expect(outcome.get("status") == "done", outcome)
    settings.unlink()


def simulated_camera(program: Program) -> None:
    program.run("do", PICK, "--perception", "camera")


def doctor(program: Program) -> None:
    report = program.ask("doctor", "--passive", "--bundle", program.folder)
    expect(all(each["status"] != "problem" for each in report["findings"]), report)
    expect(Path(report["bundle"]).is_file(), report)


def window(program: Program) -> None:
    with program.running():
        program.run("send", PICK)
    log = (program.home / "logs" / "deskhand.log").read_text(encoding="utf-8")
    expect("cannot be drawn" not in log and "Traceback" not in log, log)


def export(program: Program, *options: str) -> None:
    program.run("extras", "install", "export")
    dataset = program.folder / "dataset"
    program.run("episodes", "export", dataset, *options)
    expect(json.loads((dataset / "meta" / "info.json").read_bytes())["total_frames"], "It is empty.")
    expect(options or any(dataset.rglob("*.mp4")), "It has no video.")


def export_without_video(program: Program) -> None:
    export(program, "--no-video")


def check(program: Program, *, gl: bool = True, network: bool = True) -> None:
    steps: list[Callable[[Program], None]] = [libraries, pick_and_place, worker_pool, mcp, gateways]
    if gl:
        steps += [simulated_camera, doctor, window]
    if network:
        steps.append(export if gl else export_without_video)
    for step in steps:
        print(f"Checking: {step.__name__.replace('_', ' ')}", flush=True)
        step(program)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--no-gl", action="store_true", help="leave out what needs a display or OpenGL")
    parser.add_argument("--offline", action="store_true", help="leave out installing an optional part")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        variables = os.environ | {"DESKHAND_HOME": str(Path(folder, "home"))}
        program = Program([options.program.absolute()], variables, Path(folder))
        try:
            check(program, gl=not options.no_gl, network=not options.offline)
        except (SmokeError, OSError, ValueError, subprocess.SubprocessError) as error:
            print(f"The smoke test failed: {error}", file=sys.stderr)
            return 1
    print("The smoke test passed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
