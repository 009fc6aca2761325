"""From a frame to something that Qt can paint."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QImage

from vision.frames import Frame


def image_of(frame: Frame, longest_side: int) -> QImage:
    """A copy, shrunk if need be. It is slow for a large frame, so call it on a thread."""
    import cv2  # slow to import

    height, width = frame.shape[:2]
    if (scale := longest_side / max(height, width)) < 1:
        width, height = max(round(width * scale), 1), max(round(height * scale), 1)
        frame = np.asarray(cv2.resize(frame, (width, height), interpolation=cv2.INTER_AREA), dtype=np.uint8)
    pixels = np.ascontiguousarray(frame)
    image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
