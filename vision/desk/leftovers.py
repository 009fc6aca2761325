"""What no known shape explains: a small thing becomes a block, and a large one an intrusion."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import cv2
import numpy as np

from vision.desk.camera import Array
from vision.desk.fitting import Fit
from vision.desk.masks import Mask, area_of, closed, depths_in, nearest, opened, outlines_of
from vision.desk.overhead import Overhead
from vision.desk.patches import Patches
from vision.desk.solids import Shape, Solid
from vision.desk.wrapping import wrap_block

_SMALLEST_THING, _LARGEST_THING = 130, 4000  # mm² on the map
_LONGEST_THING = 220  # mm
_SMALLEST_ENTERING = 1200  # mm²
_LEAST_DEPTH = 50  # mm from the border of the view
_WELL_FOUND = 0.6  # of a solid's outline
_SMALLEST_WHOLE = 14  # mm; narrower solids, and lower blocks, are parts of one thing if they touch
_BESIDE = 6  # mm
_AROUND = np.array([(4, 0), (-4, 0), (0, 4), (0, -4)])


def find_intrusions(
    fits: Iterable[Fit], overhead: Overhead, patches: Patches
) -> tuple[list[Array], set[Fit]]:
    """The outlines of large strangers, and the fits that are parts of them or lie within them."""
    fits, is_unknown = list(fits), _is_unknown(patches) | patches.survey.is_flushed
    # A finger or a length of sleeve makes a good block, so blocks clear only what they explain whole.
    is_cleared = _covered([fit for fit in fits if _is_sure(fit, overhead)], is_unknown.shape, margin=5)
    outlines = outlines_of(opened(closed(is_unknown, 5) & ~is_cleared, 5), _SMALLEST_ENTERING)
    blocks = [fit for fit in fits if fit.solid.shape is Shape.BLOCK and fit.outline_found > _WELL_FOUND]
    is_block = _covered(blocks, is_unknown.shape, margin=3)
    intrusions = [
        each for each in outlines if _intrudes(each, overhead) and nearest(is_block, each).mean() < 0.9
    ]
    return intrusions, {fit for fit in fits if any(_belongs(fit, each) for each in intrusions)}


def find_odd_things(
    placed: Mapping[Fit, Solid], intrusions: Sequence[Array], overhead: Overhead, patches: Patches
) -> tuple[list[Solid], set[Fit]]:
    """Blocks round small things of no known shape or of several colours, and the fits that they replace."""
    shape = patches.labels.shape
    parts = [fit for fit, solid in placed.items() if _may_be_part(solid)]
    is_left = opened(_is_unknown(patches) & ~_covered(placed, shape, margin=3))
    is_whole = _covered([fit for fit in placed if fit not in parts], shape, margin=5)
    blocks, used = [], set()
    for outline in outlines_of(closed(is_left | _covered(parts, shape, margin=0), 5), _SMALLEST_THING):
        own = [fit for fit in parts if _holds(outline, fit.silhouette.mean(axis=0))]
        is_clear = not _may_go_on(outline, overhead) and nearest(is_whole, outline).mean() < 0.2
        is_more = area_of(outline) > max((area_of(fit.silhouette) for fit in own), default=0) + 60
        is_stranger = any(depths_in(each, outline[::8]).max() > -_BESIDE for each in intrusions)
        if is_more and (is_clear or len(own) > 1) and not is_stranger:
            block = wrap_block(outline, overhead.chart.eye)
            # Things that only touch leave much of the block round them empty.
            is_full = area_of(outline) > (0.75 if len(own) > 1 else 0.35) * area_of(
                block.silhouette(overhead.chart)
            )
            if (
                is_full
                and area_of(outline) < _LARGEST_THING
                and max(block.length, block.width) < _LONGEST_THING
            ):
                blocks.append(block)
                used.update(own)
    return blocks, used


def _is_unknown(patches: Patches) -> Mask:
    return patches.is_distinct & (patches.labels < patches.first_desk_like)


def _is_sure(fit: Fit, overhead: Overhead) -> bool:
    is_cut_off = nearest(overhead.chart.depths, fit.silhouette).min() < 2
    is_vague = fit.solid.shape is Shape.BLOCK or (fit.solid.shape is Shape.PAD and is_cut_off)
    return fit.outline_found > _WELL_FOUND and not is_vague


def _intrudes(outline: Array, overhead: Overhead) -> bool:
    """Beside the arm or just inside the view, a large stranger is more likely a half-hidden container."""
    depths = nearest(overhead.chart.depths, outline)
    if depths.min() < _BESIDE:
        return bool(depths.max() > _LEAST_DEPTH)
    return area_of(outline) > _LARGEST_THING and not _may_go_on(outline, overhead)


def _belongs(fit: Fit, intrusion: Array) -> bool:
    is_beside = fit.solid.shape is Shape.BLOCK and depths_in(intrusion, fit.silhouette).max() > -_BESIDE
    return is_beside or _holds(intrusion, fit.silhouette.mean(axis=0))


def _may_be_part(solid: Solid) -> bool:
    is_small = solid.narrow < _SMALLEST_WHOLE or (
        solid.shape is Shape.BLOCK and solid.height < _SMALLEST_WHOLE
    )
    return is_small and not solid.shape.is_fixed and solid.base == 0


def _may_go_on(outline: Array, overhead: Overhead) -> bool:
    """Behind the arm, or out of the view."""
    is_by_arm = nearest(overhead.is_arm, outline[:, None] + _AROUND).any()
    return bool(is_by_arm or nearest(overhead.chart.depths, outline).min() < _BESIDE)


def _holds(outline: Array, point: Array) -> bool:
    return bool(depths_in(outline, point[None])[0] >= 0)


def _covered(fits: Iterable[Fit], shape: tuple[int, ...], margin: int) -> Mask:
    mask = np.zeros(shape, np.uint8)
    for fit in fits:
        polygon = fit.silhouette.round().astype(np.int32)
        cv2.fillConvexPoly(mask, polygon, 1)
        cv2.polylines(mask, [polygon], True, 1, max(2 * margin, 1))
    return mask.view(bool)
