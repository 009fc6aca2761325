"""Answers questions about Deskhand and the SO-101 from the bundled manual, with no model and no network."""

from app.manual.passages import Passage
from app.manual.search import look_up

__all__ = ["Passage", "look_up"]
