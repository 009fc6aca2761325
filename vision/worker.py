"""An object that lives in a process of its own, which starts on the first call and ends when idle.

    worker = Worker(functools.partial(Detector, calibration))
    view = await worker.call(Detector.look, frame)

Everything travels by pickle, so the class must be importable, and its module cheap to import.
"""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import IO, Any, Concatenate, Generic, ParamSpec, TypeVar

log = logging.getLogger(__name__)

Resident = TypeVar("Resident")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

# -P keeps the working directory off the path, where a folder called "vision" would be imported.
_COMMAND = (sys.executable, "-P", "-m", "vision.serving")
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
_LEAVING_SECONDS = 3.0

_Job = tuple[Future[Any], tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]]


class WorkerError(Exception):
    """The process could not start, died or hung. The next call starts another."""


class Worker(Generic[Resident]):
    """Calls run one at a time, in order. What one raises in the process is raised to its caller.

    `build` makes the object anew in each process, so state lasts only until the process ends. Its `close`,
    if it has one, is called on leaving. `environment` adds to this process's.
    """

    def __init__(
        self,
        build: Callable[[], Resident],
        *,
        name: str = "The vision process",
        idle_seconds: float = 60.0,
        timeout: float = 120.0,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._build, self._name = build, name
        self._idle_seconds, self._timeout = idle_seconds, timeout
        self._environment = _ONE_THREAD | dict(environment or {})
        self._lock = threading.Lock()
        self._shift: _Shift | None = None

    @property
    def pid(self) -> int | None:
        """None while no process runs."""
        process = self._shift and self._shift.process
        return process.pid if process else None

    async def call(
        self,
        method: Callable[Concatenate[Resident, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        return await asyncio.wrap_future(self.submit(method, *args, **kwargs))

    def submit(
        self,
        method: Callable[Concatenate[Resident, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        """`call`, for threads. The arguments must not be altered until the future is done."""
        future: Future[Result] = Future()
        with self._lock:
            if self._shift is None:
                self._shift = _Shift()
                threading.Thread(target=self._work, args=(self._shift,), name=self._name, daemon=True).start()
            self._shift.jobs.put((future, (method, args, kwargs)))
        return future

    def close(self) -> None:
        """Ends the process without waiting, and fails unfinished calls. A later call starts another."""
        with self._lock:
            shift, self._shift = self._shift, None
        if shift is not None:
            shift.is_over = True
            shift.jobs.put(None)
            if shift.is_busy and (process := shift.process):
                process.kill()

    def _work(self, shift: _Shift) -> None:
        while job := self._next_job(shift):
            future, request = job
            if future.set_running_or_notify_cancel():
                shift.is_busy = True
                try:
                    settle = partial(future.set_result, self._run(shift, request))
                except Exception as error:
                    settle = partial(future.set_exception, error)
                shift.is_busy = False
                settle()
                del settle
            del job, future, request  # no picture is kept while idle
        shift.end_process()

    def _next_job(self, shift: _Shift) -> _Job | None:
        with suppress(queue.Empty):
            return shift.jobs.get(timeout=self._idle_seconds)
        with self._lock:
            if not shift.jobs.empty():
                return shift.jobs.get()
            if self._shift is shift:
                self._shift = None
            return None

    def _run(self, shift: _Shift, request: object) -> Any:
        self._check_open(shift)
        if shift.process is None or shift.process.poll() is not None:
            shift.end_process()
            shift.process = self._spawn()
            try:
                self._check_open(shift)  # `close` may have found no process to end yet
                self._exchange(shift, self._build)
            except Exception:
                shift.end_process()
                raise
        return self._exchange(shift, request)

    def _check_open(self, shift: _Shift) -> None:
        if shift.is_over:
            raise WorkerError(f"{self._name} was closed.")

    def _spawn(self) -> subprocess.Popen[bytes]:
        try:
            process = subprocess.Popen(
                _COMMAND,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | self._environment,
                start_new_session=True,  # Ctrl+C in a terminal is the app's to handle
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerError(f"{self._name} could not be started: {error}") from error
        threading.Thread(target=self._log_errors, args=(process.stderr,), daemon=True).start()
        return process

    def _exchange(self, shift: _Shift, request: object) -> Any:
        process, message = shift.process, _pickled(request)
        assert process is not None and process.stdin is not None and process.stdout is not None
        has_hung = threading.Event()

        def give_up() -> None:
            has_hung.set()
            process.kill()

        alarm = threading.Timer(self._timeout, give_up)
        alarm.daemon = True
        alarm.start()
        try:
            process.stdin.writelines(message)
            process.stdin.flush()
            result, failure = pickle.loads(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            shift.end_process()
            if has_hung.is_set():
                raise WorkerError(f"{self._name} did not answer within {self._timeout:g} s.") from None
            raise WorkerError(f"{self._name} ended with exit status {process.returncode}.") from None
        finally:
            alarm.cancel()
        if failure is not None:
            raise failure
        return result

    def _log_errors(self, pipe: IO[bytes]) -> None:
        with pipe:
            for line in pipe:
                log.warning("%s: %s", self._name, line.decode(errors="replace").rstrip())


def _pickled(request: object) -> list[bytes]:
    """In pieces. Copying a large picture into one would hold the GIL, and so the app's loop."""
    pieces: list[bytes] = []
    pickle.dump(request, SimpleNamespace(write=pieces.append), pickle.HIGHEST_PROTOCOL)
    return pieces


class _Shift:
    """From a first call until idleness or `close`. One thread works it."""

    def __init__(self) -> None:
        self.jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self.process: subprocess.Popen[bytes] | None = None
        self.is_busy = False
        self.is_over = False

    def end_process(self) -> None:
        process, self.process = self.process, None
        if process is None:
            return
        assert process.stdin is not None and process.stdout is not None
        with suppress(OSError):
            process.stdin.close()  # which tells it to leave
        try:
            process.wait(_LEAVING_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        process.stdout.close()


def serve() -> None:
    """The process's side. The first request builds the object, and each other one calls a method of it."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints stays out of the answers
    residents: list[object] = []

    def obey(request: Any) -> object:
        if not residents:
            residents.append(request())
            return None
        method, args, kwargs = request
        return method(residents[0], *args, **kwargs)

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the app has gone
        while True:
            pickle.dump(_answer(obey, pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
    if residents and hasattr(residents[0], "close"):
        residents[0].close()


def _answer(obey: Callable[[Any], object], request: object) -> bytes:
    try:
        return pickle.dumps((obey(request), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        error.add_note(traceback.format_exc())
        with suppress(Exception):  # not every exception survives pickling
            pickle.loads(answer := pickle.dumps((None, error)))
            return answer
        return pickle.dumps((None, WorkerError(f"{type(error).__name__}: {error}")))
