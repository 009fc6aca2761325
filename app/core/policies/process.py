"""A checkpoint's process, in its owner's Python. Nothing that it sends is taken at its word."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from app.core.clock import SystemClock
from app.core.policies.registration import Registration
from app.extras.child import Child, Exit, outside_environment
from app.extras.worker import SCRIPTS
from app.storage.paths import log_path
from app.storage.records import decode
from resources.workers.host import Frame as Message
from resources.workers.host import encode_frame, read_frames
from robot.phrase import Phrase
from robot.policies.error import PolicyError
from robot.policies.fit import PICTURES, Facts
from robot.world.things import Array
from vision.frames import Frame

SCRIPT = SCRIPTS / "lerobot_policy.py"
# Seconds of real time, also when the arm's time is virtual.
LOADING_PATIENCE, FIRST_PATIENCE, PATIENCE = 300.0, 60.0, 10.0
MOST_ACTIONS = 1000  # in a chunk

_OFFLINE = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
_SIGNS_OF_A_DOWNLOAD = ("huggingface.co", "LocalEntryNotFoundError", "OfflineModeIsEnabled")
_SLOWDOWN = 3  # times as long as its first answer took, that a slow policy is given for the others


class PolicyProcess:
    """It starts at once. Its calls raise PolicyError."""

    def __init__(self, registration: Registration) -> None:
        self._checkpoint, self._task = registration.checkpoint, registration.task
        self._is_online = registration.is_online
        self._log, self._clock = log_path("policy"), SystemClock()
        self._patience: float | None = None
        self._unanswered = 0  # calls; only the answer to the last is wanted
        # Not -P, which would be an error in the Python 3.10 of an older LeRobot.
        variables = {**outside_environment(), "PYTHONSAFEPATH": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
        self._child = Child(
            [registration.python, SCRIPTS / "host.py", SCRIPT],
            read_frames,
            variables=variables if registration.is_online else variables | _OFFLINE,
            log=self._log,
        )

    async def load(self) -> Facts:
        value, _ = await self._call("load", {"checkpoint": str(self._checkpoint)}, b"", LOADING_PATIENCE)
        try:
            return decode(Facts, json.dumps(value))
        except ValueError as error:
            raise PolicyError(Phrase("policies.error.garbled", log=self._log)) from error

    async def predict(self, state: Array, pictures: Mapping[str, Frame]) -> Array:
        """One finite row for each action, as wide as `state` and in the same units."""
        sizes = {PICTURES + name: picture.shape[:2] for name, picture in pictures.items()}
        arguments = {"state": state.tolist(), "pictures": sizes, "task": self._task}
        pixels = b"".join(picture.tobytes() for picture in pictures.values())
        began = self._clock.monotonic()
        value, payload = await self._call("predict", arguments, pixels, self._patience or FIRST_PATIENCE)
        self._patience = self._patience or max(PATIENCE, _SLOWDOWN * (self._clock.monotonic() - began))
        rows, rest = divmod(len(payload), 4 * len(state))
        if rest or not 0 < rows <= MOST_ACTIONS or value != {"shape": [rows, len(state)]}:
            raise PolicyError(Phrase("policies.error.shape", joints=len(state), most=MOST_ACTIONS))
        actions = np.frombuffer(payload, "<f4").reshape(rows, -1)
        if not np.isfinite(actions).all():
            raise PolicyError(Phrase("policies.error.not_finite"))
        return actions.astype(np.float64)

    def check_alive(self) -> None:
        if self._child.has_ended:
            raise PolicyError(Phrase("policies.error.gone", log=self._log))

    async def close(self) -> None:
        await self._child.end()

    async def _call(
        self, function: str, arguments: Mapping[str, object], payload: bytes, patience: float
    ) -> tuple[Any, bytes]:
        self.check_alive()  # a pause may have left its Exit unheard, or heard it in vain
        self._child.send(encode_frame({"call": function, "arguments": arguments}, payload))
        self._unanswered += 1
        try:
            async with asyncio.timeout(patience):
                head, data = await self._last_answer()
        except TimeoutError:
            raise PolicyError(Phrase("policies.error.hung", seconds=patience, log=self._log)) from None
        if "result" in head:
            return head["result"], data
        detail = f"{head.get('error')}: {head.get('detail')}".rstrip(".")
        if head.get("error") == "ModuleNotFoundError":
            raise PolicyError(Phrase("policies.error.no_module", detail=detail))
        if not self._is_online and any(sign in detail for sign in _SIGNS_OF_A_DOWNLOAD):
            raise PolicyError(Phrase("policies.error.offline", log=self._log))
        raise PolicyError(Phrase("policies.error.raised", detail=detail, log=self._log))

    async def _last_answer(self) -> Message:
        """A pause leaves a question unheard, and its answer is about a desk that is no more."""
        while True:
            if isinstance(message := await self._child.receive(), Exit):
                detail = message.cause or message.status
                raise PolicyError(Phrase("policies.error.died", detail=detail, log=self._log))
            self._unanswered -= 1
            if not self._unanswered:
                return message
