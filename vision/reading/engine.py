"""RapidOCR, set up for screens. It takes 200 MB and whole seconds, so it lives in a worker."""

from __future__ import annotations

from vision.frames import Frame, Region
from vision.reading.lines import Line, joined


class Engine:
    def __init__(self) -> None:
        from rapidocr import RapidOCR

        self._ocr = RapidOCR(
            params={
                "Global.log_level": "error",
                "Global.use_cls": False,
                "Det.limit_type": "max",
                "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            }
        )

    def read(self, frame: Frame) -> list[Line]:
        found = self._ocr(frame[..., ::-1])
        if not getattr(found, "txts", None):
            return []
        boxes = (Region.between(*box.min(axis=0), *box.max(axis=0)) for box in found.boxes)
        return joined(map(Line, found.txts, boxes))
