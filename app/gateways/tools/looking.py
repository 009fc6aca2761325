"""The look tool: the desk as tasks know it, and a picture."""

from __future__ import annotations

import asyncio
import base64
import io
from functools import cache

from app.cameras.simulated_source import SimulatedSource
from app.cameras.source import CameraError
from app.core.companion import Companion
from app.core.wording import Wording
from app.gateways.tools.tool import Json
from app.gateways.views import state_view
from robot.phrase import Language, Phrase
from robot.tasks.outcome import Status
from robot.world.desk import Desk
from vision.frames import Frame

_LARGEST = (960, 960)  # pixels; a model is charged for more and gains nothing
_QUALITY = 80


class Easel:
    """Draws any desk, in a process that starts with the first picture and ends when idle."""

    def __init__(self) -> None:
        self._desk = Desk(())
        self._source = SimulatedSource(lambda: self._desk)

    async def draw(self, desk: Desk) -> Frame:
        """Raises CameraError."""
        self._desk = desk
        return await self._source.picture()

    def close(self) -> None:
        self._source.close()


@cache
def easel() -> Easel:
    """One serves every gateway."""
    return Easel()


async def look(companion: Companion, *, wants_picture: bool, share_camera: bool) -> Json:
    state = state_view(companion)
    phrases = [Phrase(f"tools.seen.{state['arm']}", count=len(state["things"]))]
    picture = None
    if wants_picture:
        try:
            picture = await _picture(companion, share_camera)
            phrases.append(Phrase(f"tools.picture.{picture['source']}"))
        except CameraError as error:
            is_for_want_of_gl = error.reason.key == "eyes.no_gl"  # whose advice is about perception
            reason = Phrase("tools.no_gl", **error.reason.values) if is_for_want_of_gl else error.reason
            phrases.append(Phrase("tools.no_picture", reason=reason))
    reply = Wording(Language.ENGLISH).say(*phrases)
    return {"status": Status.ANSWERED, "reply": reply, **state, "picture": picture}


async def _picture(companion: Companion, share_camera: bool) -> Json:
    cameras = companion.cameras
    is_photograph = share_camera and cameras.shows_the_arm and not cameras.is_simulated
    frame = await (cameras.picture() if is_photograph else easel().draw(companion.known_desk))
    data = await asyncio.to_thread(_as_jpeg, frame)
    return {"source": "camera" if is_photograph else "render", "mime_type": "image/jpeg", "data": data}


def _as_jpeg(frame: Frame) -> str:
    from PIL import Image

    image, file = Image.fromarray(frame), io.BytesIO()
    image.thumbnail(_LARGEST)
    image.save(file, "JPEG", quality=_QUALITY)
    return base64.b64encode(file.getvalue()).decode()
