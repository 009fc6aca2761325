"""Speech to text with faster-whisper, and the download of its models. host.py runs it."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")

Report = Callable[[object], None]

_FILES = ["config.json", "model.bin", "preprocessor_config.json", "tokenizer.json", "vocabulary.*"]
_MOST_THREADS = 4
_BEAMS = 5
_MOST_TOKENS = 448  # of the prompt and the text together
_TOKENS_PER_SECOND = 12  # more than anyone says; it cuts short a model that repeats itself
_SPARE_TOKENS = 16
_RATE = 16_000  # Hz
_REPORT_SECONDS = 0.25


class NotConverted(Exception):
    """The repository holds no model in CTranslate2's format."""


class Unloadable(Exception):
    """The folder's files are damaged, or of another kind of model."""


def download(payload: bytes, report: Report, repository: str, draft: str, folder: str) -> None:
    """`folder` appears only when it is whole."""
    from huggingface_hub import snapshot_download

    files = snapshot_download(repository, allow_patterns=_FILES, local_dir=draft, dry_run=True)
    if not {"model.bin", "tokenizer.json"} <= {file.filename for file in files}:
        raise NotConverted(repository)
    total, reported = sum(file.file_size for file in files), -1
    with ThreadPoolExecutor(1) as pool:
        fetching = pool.submit(snapshot_download, repository, allow_patterns=_FILES, local_dir=draft)
        while wait([fetching], _REPORT_SECONDS).not_done:
            # Only news is reported, so that a download that has stalled runs out of patience.
            if (done := _size_of(Path(draft))) != reported:
                report({"done": min(reported := done, total), "total": total})
        fetching.result()
    # Having lost the hub, the library returns whatever the folder holds.
    if any(_size_of(Path(draft, file.filename)) != file.file_size for file in files):
        raise ConnectionError("the download is incomplete")
    shutil.rmtree(Path(draft, ".cache"), ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)
    Path(draft).rename(folder)


def _size_of(path: Path) -> int:
    size = 0
    for file in (path, *path.rglob("*")):
        with suppress(OSError):  # it was finished, and moved
            size += file.stat().st_size if file.is_file() else 0
    return size


def load(payload: bytes, report: Report, folder: str) -> None:
    from faster_whisper.vad import get_vad_model

    _model(folder)
    get_vad_model()


@lru_cache(maxsize=1)
def _model(folder: str) -> Any:
    from faster_whisper import WhisperModel

    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    try:
        return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads, local_files_only=True)
    except Exception as error:  # the tokenizer raises nothing more exact
        raise Unloadable(error) from error


def transcribe(payload: bytes, report: Report, folder: str, hints: dict[str, str]) -> dict[str, Any] | None:
    """Up to 30 s of 16-bit samples, in one of the languages of `hints`. None if nobody speaks in them.

    WhisperModel.transcribe would choose among all languages, and encode the audio twice to do so.
    """
    import numpy as np
    from faster_whisper.audio import pad_or_trim
    from faster_whisper.tokenizer import Tokenizer
    from faster_whisper.vad import get_speech_timestamps

    model = _model(folder)
    audio = np.frombuffer(payload, np.int16).astype(np.float32) / 32768
    if not (spans := get_speech_timestamps(audio)):
        return None
    audio = audio[spans[0]["start"] : spans[-1]["end"]]
    encoded = model.encode(pad_or_trim(model.feature_extractor(audio)))
    language = _language_of(model, encoded, list(hints))
    tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", language)
    prompt = model.get_prompt(tokenizer, [], without_timestamps=True, hotwords=hints.get(language))
    room = _SPARE_TOKENS + round(_TOKENS_PER_SECOND * len(audio) / _RATE)
    (result,) = model.model.generate(
        encoded,
        [prompt],
        beam_size=_BEAMS,
        max_length=min(2 * (len(prompt) + room), _MOST_TOKENS),  # of which it writes half at most
        return_scores=True,
        return_no_speech_prob=True,
    )
    tokens = result.sequences_ids[0]
    return {
        "text": tokenizer.decode(tokens).strip(),
        "log_probability": result.scores[0] * len(tokens) / (len(tokens) + 1),  # the end is a token too
        "no_speech": result.no_speech_prob,
    }


def _language_of(model: Any, encoded: Any, languages: list[str]) -> str:
    if not model.model.is_multilingual:
        return "en"
    if len(languages) == 1:
        return languages[0]
    chances = dict(model.model.detect_language(encoded)[0])
    return max(languages, key=lambda language: chances[f"<|{language}|>"])
