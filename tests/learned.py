"""A trained pick for tests. Its file is in the first stored format, which must go on loading."""

from datetime import UTC, datetime
from pathlib import Path

from app.core.learning.shelf import Shelf
from app.core.learning.versions import Figures, Verdict, Version
from robot.learning import weights

WEIGHTS = (Path(__file__).parent / "robot" / "learning" / "pick.npz").read_bytes()
POLICY = weights.decode(WEIGHTS, 1)


def promote(home, policy=POLICY, rival=None):
    """Put a new version into use, as a lesson would have."""
    shelf = Shelf(home)
    rival = shelf.number_in_use() if rival is None else rival
    figures = Figures(100, 99, 100, 0, 4.5)
    when = datetime(2027, 3, 1, 12, tzinfo=UTC)
    return shelf.add(
        Version(shelf.next_number(), 7, when, 90, figures, rival, figures, Verdict.PROMOTED), policy
    )
