"""Pictures, and rectangles in them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]  # rows from the top, columns from the left, then red, green and blue


@dataclass(frozen=True)
class Region:
    """In pixels."""

    left: int
    top: int
    width: int
    height: int
