"""Serves the functions of a script over standard input and output: `python host.py SCRIPT`.

A frame is a line of JSON, followed by as many raw bytes as its "bytes" says. Deskhand sends
{"call": name, "arguments": {...}}. It gets any number of {"progress": ...}, and then {"result": ...} or
{"error": the exception's class, "detail": its text}.

A function is called as `function(payload, report, **arguments)`. It may pass JSON values to `report`, and
returns one, or a tuple of one and bytes.
"""

from __future__ import annotations

import json
import os
import queue
import runpy
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

_NICENESS = 2  # the arm's control loop comes first, but someone is waiting for this too
_LONGEST_DETAIL = 300  # characters


class Frame(NamedTuple):
    head: dict[str, Any]
    payload: bytes


def encode_frame(head: dict[str, Any], payload: bytes = b"") -> bytes:
    return json.dumps({**head, "bytes": len(payload)}).encode() + b"\n" + payload


def read_frames(stream: IO[bytes]) -> Iterator[Frame]:
    """Until the stream ends. Raises ValueError for what is no frame."""
    for line in stream:
        head = json.loads(line)
        if not isinstance(head, dict) or not isinstance(size := head.pop("bytes", None), int):
            raise ValueError("not a frame")
        if len(payload := stream.read(size)) != size:
            return
        yield Frame(head, payload)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """For ourselves alone, so that a library that prints or reads cannot garble them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _listen(incoming: IO[bytes], calls: queue.SimpleQueue[Frame]) -> None:
    try:
        for frame in read_frames(incoming):
            calls.put(frame)
    finally:
        os._exit(0)  # Deskhand has gone, so not even a call that is under way is wanted


def serve(script: str) -> None:
    incoming, outgoing = _take_pipes()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    calls: queue.SimpleQueue[Frame] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
    functions = runpy.run_path(script)

    def send(head: dict[str, Any], payload: bytes = b"") -> None:
        outgoing.write(encode_frame(head, payload))
        outgoing.flush()

    while True:
        head, payload = calls.get()
        try:
            result = functions[head["call"]](
                payload, lambda news: send({"progress": news}), **head["arguments"]
            )
            value, data = result if isinstance(result, tuple) else (result, b"")
            send({"result": value}, data)
        except Exception as error:
            traceback.print_exc()
            send({"error": type(error).__name__, "detail": " ".join(str(error).split())[:_LONGEST_DETAIL]})


if __name__ == "__main__":
    serve(sys.argv[1])
