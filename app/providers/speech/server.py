"""Speech to text by an OpenAI-compatible server. This is the only way in which audio leaves the machine."""

from __future__ import annotations

import asyncio
import io
import time
import wave
from collections.abc import AsyncGenerator
from functools import partial

from pydantic import BaseModel

from app.providers.client import ChatClient, ModelError
from app.providers.filters import without_key
from app.providers.profiles import key_for
from app.providers.speech.recognizer import BYTES_PER_SECOND, RATE, Hints, SpeechError, Transcript
from app.storage.settings import ModelSettings, Profile
from robot.phrase import Phrase


class _Transcription(BaseModel):
    text: str


class _AudioClient(ChatClient):
    """It has the chat's rules for addresses, keys and proxies, and its words for failures."""

    async def transcribe(self, recording: bytes, hints: Hints) -> str:
        """Raises SpeechError."""
        try:
            (text,) = [each async for each in self._relayed(self._transcribe(recording, hints))]
        except ModelError as error:
            if error.reason.key == "model.error.wrong_address":
                raise SpeechError(Phrase("voice.error.no_service", **error.reason.values)) from None
            raise SpeechError(error.reason) from None
        return text

    async def _transcribe(self, recording: bytes, hints: Hints) -> AsyncGenerator[str]:
        import httpx2  # slow, and this runs on the call's own thread

        form = {"model": self._profile.model.strip(), "prompt": " ".join(hints.values())}
        if len(hints) == 1:
            form["language"] = str(*hints)
        async with self._connected() as wire, asyncio.timeout(self._profile.timeout):
            with wire.translated_errors():
                response = await wire.sdk.post(
                    "/audio/transcriptions",
                    cast_to=httpx2.Response,
                    body=form,
                    files=[("file", ("speech.wav", _as_wav(recording), "audio/wav"))],
                    options={"headers": {"Content-Type": "multipart/form-data"}},
                )
                text = _Transcription.model_validate_json(response.content).text
        yield without_key(text, wire.key)


class ServerRecognizer:
    def __init__(self, models: ModelSettings) -> None:
        name, profile = models.speech, models.profiles.get(models.speech)
        self._client: _AudioClient | None = None
        if profile is not None:
            self._client = _AudioClient(name, profile, partial(key_for, name, profile, profile))

    def obstacle(self) -> Phrase | None:
        return None if self._client else Phrase("voice.error.no_profile")

    async def prepare(self) -> None:
        """Nothing is sent until there is something to transcribe."""

    async def transcribe(self, recording: bytes, hints: Hints) -> Transcript:
        if self._client is None:
            raise SpeechError(Phrase("voice.error.no_profile"))
        return Transcript(await self._client.transcribe(recording, hints))

    async def close(self) -> None:
        if self._client is not None:
            await self._client.aclose()


async def try_transcribing(profile: Profile, key: str | None) -> Phrase:
    """Sends a second of silence, and says how that went. Only "model.connected" is a success."""
    client, start = _AudioClient(profile.model, profile, lambda: key), time.monotonic()
    try:
        await client.transcribe(bytes(BYTES_PER_SECOND), {})
    except SpeechError as error:
        return error.reason
    finally:
        await client.aclose()
    return Phrase("model.connected", model=profile.model, seconds=max(time.monotonic() - start, 0.1))


def _as_wav(recording: bytes) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(RATE)
        writer.writeframes(recording)
    return file.getvalue()
