"""The live picture of the desk, and the small player that shows a rehearsal."""

from app.ui.viewport.player import PreviewPlayer
from app.ui.viewport.skin_check import check_skin_folder
from app.ui.viewport.viewport import Viewport

__all__ = ["PreviewPlayer", "Viewport", "check_skin_folder"]
