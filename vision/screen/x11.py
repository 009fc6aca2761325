"""Lists the windows of an X11 desktop, with or without a window manager."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterable, Sequence

from vision.frames import Region
from vision.screen.windows import Window
from vision.screen.xcb import PACKET_SIZE, XConnection

_GET_WINDOW_ATTRIBUTES, _GET_GEOMETRY, _QUERY_TREE = 3, 14, 15
_INTERN_ATOM, _GET_PROPERTY, _TRANSLATE_COORDINATES = 16, 20, 40
_INPUT_OUTPUT, _VIEWABLE, _DEPTH_WITH_ALPHA = 1, 2, 32
_FULLY_OPAQUE = b"\xff" * 4
_LONGEST_PROPERTY = 1024  # words of four bytes
_DEEPEST_FRAME = 3  # windows between the root and a client's own
_PATIENCE = 2.0  # s
_ATOMS = (
    "WM_CLASS",
    "WM_NAME",
    "WM_STATE",
    "_NET_WM_NAME",
    "_NET_WM_OPAQUE_REGION",
    "_NET_WM_PID",
    "_NET_WM_WINDOW_OPACITY",
)


class X11Windows(XConnection):
    """Implements `WindowList`. A window may close at any moment, so any request may come back empty."""

    def __init__(self) -> None:
        super().__init__()
        self._atoms: dict[str, int] = {}

    def windows(self) -> list[Window]:
        self._atoms = self._atoms or self._intern(_ATOMS)
        frames = self._children([self._root])
        windows = []
        for frame, attributes in zip(frames, self._about(_GET_WINDOW_ATTRIBUTES, frames), strict=True):
            kind, state, is_popup = struct.unpack_from("=12xH12xB?", attributes)
            if kind == _INPUT_OUTPUT and state == _VIEWABLE:
                windows.append(self._describe(frame, is_popup))
        if self.is_broken:
            raise OSError("the connection to the X server is lost")
        return windows

    def _describe(self, frame: int, is_popup: bool) -> Window:
        client = frame if is_popup else self._client_in(frame)
        found = dict(zip(_ATOMS, self._properties([client], _ATOMS), strict=True))
        (geometry,) = self._about(_GET_GEOMETRY, [frame])
        left, top, width, height, border = struct.unpack_from("=12xhhHHH", geometry)
        opacities = {found["_NET_WM_WINDOW_OPACITY"], *self._properties([frame], ["_NET_WM_WINDOW_OPACITY"])}
        may_be_solid = not is_popup and opacities <= {b"", _FULLY_OPAQUE}
        instance, _, application = found["WM_CLASS"].decode(errors="replace").strip("\0").rpartition("\0")
        return Window(
            title=(found["_NET_WM_NAME"] or found["WM_NAME"]).decode(errors="replace"),
            application=application,
            pid=next(iter(_numbers(found["_NET_WM_PID"])), None),
            area=Region(left, top, width + 2 * border, height + 2 * border),
            solid=self._solid_parts(client, found["_NET_WM_OPAQUE_REGION"]) if may_be_solid else (),
            is_popup=is_popup,
            instance=instance,
        )

    def _solid_parts(self, client: int, opaque_region: bytes) -> tuple[Region, ...]:
        (geometry,) = self._about(_GET_GEOMETRY, [client])
        (origin,) = self._replies(_TRANSLATE_COORDINATES, [struct.pack("=II4x", client, self._root)])
        depth, width, height = struct.unpack_from("=xB14xHH", geometry)
        parts = [Region(0, 0, width, height)]
        if depth == _DEPTH_WITH_ALPHA:
            numbers = _numbers(opaque_region)
            parts = [Region(*numbers[i : i + 4]).within(parts[0]) for i in range(0, len(numbers) - 3, 4)]
        return tuple(part.moved(*struct.unpack_from("=12xhh", origin)) for part in parts if any(origin))

    def _client_in(self, frame: int) -> int:
        """A window manager marks the application's own window, inside the frame that it adds."""
        level = [frame]
        for _ in range(_DEEPEST_FRAME):
            for window, state in zip(level, self._properties(level, ["WM_STATE"]), strict=True):
                if state:
                    return window
            level = self._children(level)
        return frame

    def _intern(self, names: Sequence[str]) -> dict[str, int]:
        replies = self._replies(
            _INTERN_ATOM, (struct.pack("=H2x", len(name)) + name.encode() for name in names)
        )
        return {
            name: struct.unpack_from("=8xI", reply)[0] for name, reply in zip(names, replies, strict=True)
        }

    def _children(self, windows: Sequence[int]) -> list[int]:
        return [
            child for reply in self._about(_QUERY_TREE, windows) for child in _numbers(reply[PACKET_SIZE:])
        ]

    def _properties(self, windows: Sequence[int], names: Sequence[str]) -> list[bytes]:
        pairs = ((window, self._atoms[name]) for window in windows for name in names)
        values = []
        for reply in self._replies(
            _GET_PROPERTY, (struct.pack("=II8xI", *p, _LONGEST_PROPERTY) for p in pairs)
        ):
            bits, count = struct.unpack_from("=xB14xI", reply)
            values.append(reply[PACKET_SIZE : PACKET_SIZE + count * bits // 8])
        return values

    def _about(self, opcode: int, windows: Sequence[int]) -> list[bytes]:
        return self._replies(opcode, (struct.pack("=I", window) for window in windows))

    def _replies(self, opcode: int, bodies: Iterable[bytes]) -> list[bytes]:
        """All are sent before any is awaited. One that fails is answered with zeros."""
        sequences = [self._ask(opcode, body) for body in bodies]
        return [self._answer(sequence, _PATIENCE) or bytes(PACKET_SIZE) for sequence in sequences]


def _numbers(data: bytes) -> list[int]:
    return array("I", data[: len(data) // 4 * 4]).tolist()
