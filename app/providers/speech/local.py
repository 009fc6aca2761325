"""Speech to text on this machine, with faster-whisper in a worker."""

from __future__ import annotations

from contextlib import suppress

from app.extras.catalogue import VOICE, ExtraError
from app.extras.environment import python_for
from app.extras.worker import ScriptError, ScriptWorker
from app.providers.speech.recognizer import Hints, SpeechError, Transcript
from app.providers.speech.whisper_model import SCRIPT, WhisperModel
from robot.phrase import Phrase

_PATIENCE = 120.0  # s; a large model on a slow processor takes most of that
_DOUBTFUL_LOG_PROBABILITY = -1.0  # for each token; Whisper's own threshold
_DOUBTFUL_NO_SPEECH = 0.8


class LocalRecognizer:
    def __init__(self, model: WhisperModel) -> None:
        self._model = model
        self._worker = ScriptWorker(VOICE, SCRIPT)

    def obstacle(self) -> Phrase | None:
        return Phrase("voice.error.no_extra") if python_for(VOICE) is None else self._model.obstacle()

    async def prepare(self) -> None:
        with suppress(ExtraError):
            await self._worker.call("load", {"folder": str(self._model.folder)}, patience=_PATIENCE)

    async def transcribe(self, recording: bytes, hints: Hints) -> Transcript:
        arguments = {"folder": str(self._model.folder), "hints": dict(hints)}
        try:
            heard = (await self._worker.call("transcribe", arguments, recording, patience=_PATIENCE)).value
        except ExtraError as error:
            if isinstance(error, ScriptError) and error.kind == "Unloadable":
                reason = Phrase("voice.error.unloadable", model=self._model.name, detail=error.detail)
                raise SpeechError(reason) from None
            raise SpeechError(error.reason) from None
        if heard is None:
            return Transcript("")
        is_unlikely = heard["log_probability"] < _DOUBTFUL_LOG_PROBABILITY
        return Transcript(heard["text"], is_unlikely or heard["no_speech"] > _DOUBTFUL_NO_SPEECH)

    async def close(self) -> None:
        await self._worker.close()
