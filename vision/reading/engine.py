"""RapidOCR, set up for screens. It is large and slow, so it lives in a worker."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.frames import Frame, Region, merged
from vision.reading.lines import Line, joined

Corners = NDArray[np.float32]  # of a line of text, clockwise from the top left

_LONGEST_SIDE = 2560  # px in which lines are looked for; they are read from the picture as it is
_BAND_PIXELS = 1_000_000  # searched at once, which bounds the memory
_BAND_OVERLAP = 64  # px
_STRIDE = 32  # px; the detector stretches a picture whose sides are no multiple of it
_SMALL_LINE = 28  # px
_CLOSER = 1.5
_PADDING = 8  # px
_INK = 40  # levels away from the background
_LEAST_CONFIDENCE = 0.5
_REMEMBERED_LINES = 4096
_NICENESS = 5


class Engine:
    def __init__(self) -> None:
        import rapidocr

        if hasattr(os, "nice"):
            os.nice(_NICENESS)  # the arm and the user come first
        models = Path(rapidocr.__file__).parent / "models"
        self._ocr = rapidocr.RapidOCR(
            params={
                # Given no path, RapidOCR would download a model that is missing or damaged.
                "Det.model_path": _model(models, "det"),
                "Rec.model_path": _model(models, "rec"),
                "Det.limit_type": "max",
                "Det.limit_side_len": 2 * _LONGEST_SIDE,
                "Global.log_level": "error",
                "Global.use_cls": False,
                "Global.use_preprocess_img": False,
                "Global.use_vertical_padding": False,
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
            }
        )
        self._texts: dict[bytes, str] = {}  # by a digest of a line's pixels, so that scrolling costs little

    def read(self, frame: Frame) -> list[Line]:
        if not frame.size:
            return []
        picture = np.ascontiguousarray(frame[..., ::-1])  # RapidOCR takes blue first
        pieces = []
        for corners in self._find_lines(picture):
            box = _box(corners).within(Region.of(frame))
            if box.area and (text := self._recognise(_cut_out(picture, corners, box))):
                pieces.append(Line(text, box))
        return joined(pieces)

    def _find_lines(self, picture: Frame) -> list[Corners]:
        """The detector runs small, tightly set lines together, so those get a closer look."""
        scale = min(1.0, _LONGEST_SIDE / max(picture.shape))
        found = list(self._detect(picture, Region.of(picture), scale))
        for crowd in _crowds([_box(corners) for corners in found], _SMALL_LINE / scale):
            closer = self._detect(picture, crowd.within(Region.of(picture)), scale * _CLOSER)
            found = [*(corners for corners in found if not crowd.holds(*_box(corners).centre)), *closer]
        return found

    def _detect(self, picture: Frame, region: Region, scale: float) -> Iterator[Corners]:
        import cv2

        width, height = max(1, round(region.width * scale)), max(1, round(region.height * scale))
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        resized = cv2.resize(picture[region.slices], (width, height), interpolation=method).view(np.uint8)
        step = _BAND_PIXELS // width
        for top in range(0, height, step):
            first = max(top - _BAND_OVERLAP, 0)
            band = _padded(resized[first : top + step + _BAND_OVERLAP])
            boxes = getattr(self._ocr(band, use_det=True, use_rec=False), "boxes", None)
            for box in () if boxes is None else boxes:
                corners = box + np.array([-_PADDING, first - _PADDING])
                if top <= corners[:, 1].mean() < top + step:
                    yield np.asarray(corners / scale + (region.left, region.top), dtype=np.float32)

    def _recognise(self, strip: Frame) -> str:
        key = hashlib.blake2b(strip.tobytes() + str(strip.shape).encode(), digest_size=16).digest()
        if (text := self._texts.pop(key, None)) is None:
            found: Any = self._ocr(strip, use_det=False, use_rec=True)
            is_sure = getattr(found, "txts", None) and found.scores[0] >= _LEAST_CONFIDENCE
            text = found.txts[0].strip() if is_sure else ""
        self._texts[key] = text
        if len(self._texts) > _REMEMBERED_LINES:
            del self._texts[next(iter(self._texts))]
        return text


def _model(folder: Path, task: str) -> str:
    if not (files := sorted(folder.glob(f"*_{task}_*.onnx"))):
        raise FileNotFoundError(f"An OCR model is missing from {folder}. Install Deskhand again.")
    return str(files[-1])


def _box(corners: Corners) -> Region:
    return Region.between(*corners.min(axis=0), *corners.max(axis=0))


def _crowds(boxes: Sequence[Region], tallest: float) -> list[Region]:
    """Where the boxes of small lines overlap by over a quarter of their height. No box is cut."""
    small = [box for box in boxes if box.height < tallest]
    cores = [box.grown(0, -(box.height // 8)) for box in small]
    crowded = [core for core in cores if sum(map(core.touches, cores)) > 1]
    return [crowd for crowd in merged(boxes) if any(map(crowd.touches, crowded))]


def _paper(picture: Frame) -> Frame:
    """The colour of the background."""
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    return np.asarray(np.median(rim, axis=0), dtype=np.uint8)


def _on_paper(picture: Frame, paper: Frame, margin: int, height: int, width: int) -> Frame:
    sheet = np.full((height, width, 3), paper, dtype=np.uint8)
    sheet[Region.of(picture).moved(margin, margin).slices] = picture
    return sheet


def _padded(band: Frame) -> Frame:
    height, width = (-(-(side + 2 * _PADDING) // _STRIDE) * _STRIDE for side in band.shape[:2])
    return _on_paper(band, _paper(band), _PADDING, height, width)


def _cut_out(picture: Frame, corners: Corners, box: Region) -> Frame:
    from rapidocr.utils.process_img import get_rotate_crop_image

    rise, height = abs(corners[1, 1] - corners[0, 1]), corners[3, 1] - corners[0, 1]
    if rise > height / 3:  # as a camera sees it
        return np.asarray(get_rotate_crop_image(picture, corners))
    return _trimmed(picture[box.slices])


def _trimmed(strip: Frame) -> Frame:
    """The line's own ink with an even margin: the same pixels, wherever exactly the detector drew its box."""
    paper = _paper(strip)
    ink = np.abs(strip.astype(np.int16) - paper).max(axis=2) > _INK
    ink[:, ink.all(axis=0)] = False  # the edge of a window
    rows = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).reshape(-1, 2).tolist()
    # A sliver at the very top or bottom belongs to the next line.
    own = [(a, b) for a, b in rows if b - a > len(strip) / 3 or (a > 0 and b < len(strip))]
    if not own:
        return strip
    top, bottom = own[0][0], own[-1][1]
    columns = np.flatnonzero(ink[top:bottom].any(axis=0))
    letters = strip[top:bottom, columns[0] : columns[-1] + 1]
    margin = max(2, len(letters) // 4)
    return _on_paper(letters, paper, margin, len(letters) + 2 * margin, letters.shape[1] + 2 * margin)
