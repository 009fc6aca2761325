"""The one way by which anything seen reaches a model. It is logged first, or it is not sent."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import AsyncGenerator
from contextlib import aclosing

from app.core.clock import Clock
from app.core.consultation import Model
from app.storage.database import StorageError
from app.storage.sent import Purpose, Sent, SentLog
from robot.language.modelled import ModelError
from robot.phrase import Phrase
from vision.frames import Frame

LONGEST_SIDE = 1600  # px; smaller, and the text of a whole screen could not be read


class Envoy:
    def __init__(self, log: SentLog, clock: Clock) -> None:
        self._log, self._clock = log, clock

    async def stream(
        self, model: Model, purpose: Purpose, instructions: str, text: str, picture: Frame | None = None
    ) -> AsyncGenerator[str]:
        """Raises ModelError."""
        content: object = text
        size = None
        if picture is not None:
            address = await asyncio.to_thread(_as_address, picture)
            content = [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": address}}]
            size = (picture.shape[1], picture.shape[0])
        try:
            self._log.add(Sent(self._clock.now(), purpose, model.destination, text, size))
        except StorageError as error:
            raise ModelError(Phrase("watch.not_logged", error=error)) from error
        messages: list[dict[str, object]] = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": content},
        ]
        async with aclosing(model.stream(messages)) as pieces:
            async for piece in pieces:
                yield piece

    async def ask(self, model: Model, purpose: Purpose, instructions: str, text: str, picture: Frame) -> str:
        """The whole reply."""
        async with aclosing(self.stream(model, purpose, instructions, text, picture)) as pieces:
            return "".join([piece async for piece in pieces])


def _as_address(picture: Frame) -> str:
    from vision.pictures import as_jpeg  # slow to import

    return "data:image/jpeg;base64," + base64.b64encode(as_jpeg(picture, LONGEST_SIDE)).decode()
