"""Answers a question about the screen or a picture. Nothing that either says can become a request."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from app.core.clock import Clock
from app.core.consultation import Model
from app.core.conversation import Command, Conversation
from app.core.drafting import Drafting
from app.core.events import Role
from app.core.turn import Reader, Turn
from app.core.watching.envoy import Envoy
from app.core.watching.lookout import explain
from app.core.watching.viewpoints import BlindError, Snapshot
from app.core.wording import Wording, as_plain_text
from app.providers.chatting import LANGUAGE_NAMES
from app.storage.sent import Purpose
from robot.language.modelled import ModelError
from robot.language.modelled.prompting import fill
from robot.phrase import Phrase
from robot.tasks.outcome import Status
from vision.frames import Frame
from vision.reading import lines
from vision.worker import WorkerError

MOST_QUOTED = 30  # lines
LONGEST_SENT = 12_000  # characters
_TROUBLE = re.compile(
    r"error|exception|fail|fatal|traceback|warning|denied|cannot|could not|unable|not found"
    r"|[错报]误|报错|出错|异常|失败|警告|无法|不能",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Means:
    look: Callable[[], Awaitable[Snapshot]]
    reader: lines.Reader
    envoy: Envoy
    chat_model: Model | None
    vision_model: Model | None


class Question:
    def __init__(self, command: Command, conversation: Conversation, means: Means, clock: Clock) -> None:
        self._command, self._conversation, self._means = command, conversation, means
        self._drafting = Drafting(conversation, clock)
        self._wording = Wording(conversation.language, markdown=True)
        self._subject = "screen" if command.picture is None else "picture"

    async def answer(self) -> Turn:
        try:
            turn = await self._drafting.during(self._consider())
        except (BlindError, WorkerError, OSError) as error:
            return self._reply(self._wording.say(explain(error)), Status.FAILED)
        return turn or self._reply(self._drafting.with_footnote(Phrase("task.cancelled")), Status.CANCELLED)

    async def _consider(self) -> Turn:
        means, picture = self._means, self._command.picture
        if picture is None:
            frame = (await means.look()).frame
        else:
            frame = await asyncio.to_thread(open_picture, picture)
        if means.vision_model is not None:
            return await self._ask(means.vision_model, frame, None)
        read = await self._read(frame)
        if means.chat_model is not None and read:
            return await self._ask(means.chat_model, frame, read)
        return self._reply(self._quote(read), Status.ANSWERED)

    async def _read(self, frame: Frame) -> list[str]:
        return [line.text for line in await self._means.reader.read(frame)]

    async def _ask(self, model: Model, frame: Frame, read: list[str] | None) -> Turn:
        """The model gets what was `read`, or else the picture."""
        text = self._command.text
        if read is not None:
            text = json.dumps({"question": text, "ocr": "\n".join(read)[:LONGEST_SENT]}, ensure_ascii=False)
        instructions = fill("look", language=LANGUAGE_NAMES[self._conversation.language])
        purpose = Purpose(f"{self._subject}_question")
        try:
            await self._drafting.write(
                self._means.envoy.stream(model, purpose, instructions, text, frame if read is None else None)
            )
        except ModelError as error:
            if model.is_strict or self._drafting.written:
                return self._reply(self._drafting.with_footnote(error.reason), Status.FAILED, Reader.MODEL)
            quote = self._quote(read or await self._read(frame))
            return self._reply(
                f"{self._wording.say(error.reason)}\n\n{quote}", Status.ANSWERED, Reader.FALLBACK
            )
        footnote = Phrase(f"watch.sent.{'picture' if read is None else 'text'}", model=model.destination)
        return self._reply(self._drafting.with_footnote(footnote), Status.ANSWERED, Reader.MODEL)

    def _quote(self, read: list[str]) -> str:
        """With no model to explain it: the text itself, or only its errors if those were asked for."""
        if not read:
            return self._wording.text(f"watch.answer.{self._subject}.blank")
        errors = list(filter(_TROUBLE.search, read)) if _TROUBLE.search(self._command.text) else []
        quoted = errors or read
        parts = [
            self._wording.text(f"watch.answer.{self._subject}.{'errors' if errors else 'text'}"),
            "\n".join(f"    {line}" for line in quoted[:MOST_QUOTED]),  # as code, which no markup can leave
        ]
        if len(quoted) > MOST_QUOTED:
            parts.append(self._wording.text("watch.answer.more", count=len(quoted) - MOST_QUOTED))
        return "\n\n".join(parts)

    def _reply(self, markdown: str, status: Status, source: Reader = Reader.GRAMMAR) -> Turn:
        self._conversation.post(Role.SIGHT, markdown)
        return Turn(self._command.text, status, as_plain_text(markdown), source)


def open_picture(picture: Path | bytes) -> Frame:
    """It blocks. Raises BlindError."""
    from vision.pictures import PictureError, load_picture  # slow to import

    try:
        return load_picture(picture)
    except PictureError as error:
        name = (
            Phrase("items.quoted", text=error.values["name"])
            if error.values["name"]
            else Phrase("watch.picture.this")
        )
        raise BlindError(Phrase(f"watch.picture.{error.reason}", **error.values | {"name": name})) from error
