"""Tells the user whether a folder holds the maker's CAD."""

from __future__ import annotations

from app.core.wording import Wording
from robot.arm.looks.skin_folder import SkinError, find_skin
from robot.phrase import Language


def check_skin_folder(path: str, language: Language) -> str | None:
    """What is wrong with the folder, or None. No folder at all is fine: it means the built-in body."""
    try:
        if path:
            find_skin(path)
    except SkinError as error:
        return Wording(language).say(error.reason)
    return None
