"""What is likely to lie on a desk. Costs are in the units of merit: millimetres of edge that must show."""

from __future__ import annotations

from vision.desk.camera import Array
from vision.desk.solids import Shape, Solid

# The least and the most that each shape measures: its shorter side, its longer side and its height, in mm.
_LIMITS = {
    Shape.CUBE: ((13, 70), (13, 70), (13, 70)),
    Shape.BLOCK: ((5, 70), (12, 200), (3, 90)),
    Shape.CYLINDER: ((11, 90), (11, 90), (4, 130)),
    Shape.BALL: ((14, 80), (14, 80), (14, 80)),
    Shape.COVER: ((32, 100), (32, 100), (12, 90)),
    Shape.BOX: ((50, 260), (50, 320), (6, 100)),
    Shape.BOWL: ((55, 260), (55, 260), (8, 100)),
    Shape.PAD: ((36, 220), (45, 310), (0, 2)),
}
_COSTS = {Shape.CUBE: 25, Shape.BALL: 25, Shape.PAD: 30, Shape.CYLINDER: 32}
_USUAL_COST = 50
_DISC_COST = 15  # a ball's dark rim passes for the side of a disc
_HIDDEN_COST = 100  # what shows of a half-hidden cube passes for a block or a pad
_BEARING_GAIN = 50


def is_plausible(solid: Solid, slack: float = 1.0) -> bool:
    """Whether things of its shape come in its size, or within a factor of it."""
    sizes = (*sorted((solid.length, solid.width)), solid.height)
    limits = zip(sizes, _LIMITS[solid.shape], strict=True)
    return all(least / slack <= size <= most * slack for size, (least, most) in limits)


def is_nearly_cube(solid: Solid) -> bool:
    sizes = (solid.length, solid.width, solid.height)
    return solid.shape is Shape.BLOCK and max(sizes) - min(sizes) < max(3.5, 0.13 * max(sizes))


def cost_of(solid: Solid, hidden: float, is_bearing: bool) -> float:
    """The freer and the rarer a shape, the more it must explain. `hidden` is a share of its edges."""
    cost: float = _COSTS.get(solid.shape, _USUAL_COST)
    if solid.height > (1.3 if solid.shape is Shape.BLOCK else 2) * solid.narrow:
        cost *= 2  # things seldom stand on end, but cubes are often stacked
    if solid.shape is Shape.CYLINDER and solid.height < 0.35 * solid.narrow:
        cost += _DISC_COST
    if solid.shape in (Shape.BLOCK, Shape.PAD):
        cost += _HIDDEN_COST * hidden
    if solid.shape is Shape.BLOCK and solid.narrow > 45 and solid.height < 0.3 * solid.narrow:
        cost *= 2  # as a pad seen from straight above might be
    if solid.shape is Shape.PAD and solid.narrow < 50:
        cost *= 2  # too small to put much on
    if is_bearing:
        cost -= _BEARING_GAIN
    return cost


def is_seen_enough(solid: Solid, blind: float, hidden: float) -> bool:
    """`blind` is the share of its silhouette behind the arm or out of view, `hidden` that of its edges."""
    if solid.shape.is_fixed:
        return blind < 0.65
    if max(solid.length, solid.width) < 19:  # any corner that juts from behind the arm fits a small thing
        return blind < 0.02
    return blind < (0.5 if hidden < 0.6 else 0.1)


def would_bear(lower: Solid, upper: Solid, eye: Array) -> bool:
    """Whether a cube is just where it would have to be for another solid to stand on it."""
    if lower.shape is not Shape.CUBE or lower.distance_to(upper) > 2 * lower.height:
        return False
    return lower.distance_to(upper.raised_to(lower.top, eye)) < 0.15 * lower.length
