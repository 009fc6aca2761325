"""What no known shape explains: a small thing becomes a block, and a large one an intrusion."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.fitting import Fit
from vision.desk.guesses import as_block
from vision.desk.overhead import Chart, Mask, Overhead, nearest
from vision.desk.patches import Patches
from vision.desk.solids import Shape, Solid

_SMALLEST_THING, _LARGEST_THING = 130, 4000  # mm² on the map
_LONGEST_THING = 220  # mm
_SMALLEST_ENTERING, _LEAST_DEPTH = 1200, 50  # mm², and mm from the border of the view
_WELL_FOUND = 0.6  # of a large solid's outline
_NARROWEST_WHOLE, _LOWEST_WHOLE = 14, 14  # mm; blocks under these that touch are parts of one thing


def sort_out(
    placed: Mapping[Fit, Solid], overhead: Overhead, patches: Patches
) -> tuple[dict[Fit, Solid], list[Solid], list[Array]]:
    """The solids that stand, the blocks that wrap other small things, and the outlines of intrusions."""
    chart = overhead.chart
    is_unknown = patches.is_distinct & ~np.isin(patches.labels, list(patches.desk_like))
    sure = [solid for fit, solid in placed.items() if fit.outline_found > _WELL_FOUND]
    is_strange = (is_unknown | patches.is_flushed & ~overhead.is_blind) & ~_covered(sure, chart, margin=5)
    intrusions = [each for each in _outlines(is_strange, 5) if _intrudes(each, overhead)]
    placed = {fit: solid for fit, solid in placed.items() if not _is_in_any(solid, intrusions, chart)}

    parts = {fit: solid for fit, solid in placed.items() if _may_be_part(solid)}
    is_left = _opened(is_unknown & ~_covered(placed.values(), chart, margin=3), 3)
    is_piece = is_left | _covered(parts.values(), chart, margin=0)
    is_whole = _covered((solid for fit, solid in placed.items() if fit not in parts), chart, margin=5)
    blocks = []
    for outline in _outlines(
        cv2.morphologyEx(is_piece.view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5))) > 0, 1
    ):
        own = [fit for fit, solid in parts.items() if _is_in_any(solid, [outline], chart)]
        block = as_block(outline, chart.eye)
        explained = max((_area(parts[fit].silhouette(chart)) for fit in own), default=0)
        is_clear = not _touches(outline, overhead) and nearest(is_whole, outline).mean() < 0.2
        if (
            (is_clear or len(own) > 1)
            and _area(outline) > explained + 60
            and _is_one_thing(outline, block, own, chart)
        ):
            if not _is_in_any(block, intrusions, chart):
                blocks.append(block)
                placed = {fit: solid for fit, solid in placed.items() if fit not in own}
    return placed, blocks, intrusions


def _may_be_part(solid: Solid) -> bool:
    if solid.shape.is_fixed or solid.base > 0:
        return False
    return (
        min(solid.length, solid.width) < _NARROWEST_WHOLE
        or solid.shape is Shape.BLOCK
        and solid.height < _LOWEST_WHOLE
    )


def _is_one_thing(outline: Array, block: Solid, parts: Sequence[Fit], chart: Chart) -> bool:
    """Whether it has a thing's size, and fills its block too well to be several things that only touch."""
    area, least_filled = _area(outline), 0.75 if len(parts) > 1 else 0.35
    is_small = _SMALLEST_THING < area < _LARGEST_THING and max(block.length, block.width) < _LONGEST_THING
    return is_small and area > least_filled * _area(block.silhouette(chart))


def _intrudes(outline: Array, overhead: Overhead) -> bool:
    """A large stranger. Beside the arm or just inside the view, it is more likely a half-hidden container."""
    area = _area(outline)
    if area < _SMALLEST_ENTERING:
        return False
    depths = nearest(overhead.chart.depths, outline)
    if depths.min() < 5:
        return bool(depths.max() > _LEAST_DEPTH)
    return area > _LARGEST_THING and not _touches(outline, overhead)


def _touches(outline: Array, overhead: Overhead) -> bool:
    """Whether it may go on behind the arm, or out of the view."""
    around = outline[:, None] + [(4, 0), (-4, 0), (0, 4), (0, -4)]
    return bool(nearest(overhead.is_arm, around).any() or nearest(overhead.chart.depths, outline).min() < 4)


def _is_in_any(solid: Solid, outlines: Sequence[Array], chart: Chart) -> bool:
    x, y = solid.silhouette(chart).mean(axis=0).tolist()
    return any(cv2.pointPolygonTest(outline.astype(np.float32), (x, y), False) >= 0 for outline in outlines)


def _covered(solids: Iterable[Solid], chart: Chart, margin: int) -> Mask:
    mask = np.zeros(chart.is_seen.shape, np.uint8)
    for solid in solids:
        polygon = solid.silhouette(chart).round().astype(np.int32)
        cv2.fillConvexPoly(mask, polygon, 1)
        cv2.polylines(mask, [polygon], True, 1, max(2 * margin, 1))
    return mask.view(bool)


def _opened(mask: Mask, width: int) -> Mask:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, np.ones((width, width))) > 0


def _outlines(mask: Mask, width: int) -> list[Array]:
    contours = cv2.findContours(
        _opened(mask, width).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )[0]
    return [contour[:, 0].astype(float) for contour in contours if cv2.contourArea(contour) > _SMALLEST_THING]


def _area(polygon: Array) -> float:
    return cv2.contourArea(polygon.astype(np.float32))
