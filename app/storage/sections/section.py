"""What every table of the settings file has in common."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic.fields import FieldInfo


class Section(BaseModel):
    """A table of the file. Its keys, and values that are one of a few words, may be in any letter case."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", strict=True, allow_inf_nan=False, hide_input_in_errors=True
    )

    @model_validator(mode="before")
    @classmethod
    def _ignore_letter_case(cls, written: object) -> object:
        if not isinstance(written, Mapping):
            return written
        values = {}
        for key, value in written.items():
            name = plain(key)
            if name in values:
                raise ValueError(f"{name!r} is given twice. Keep one")
            if name not in cls.model_fields:
                nearest = get_close_matches(name, cls.model_fields, n=1) or list(cls.model_fields)
                raise ValueError(f"{key!r} is not a setting. Remove it, or write {' or '.join(nearest)}")
            is_word = isinstance(value, str) and choices_of(cls.model_fields[name])
            values[name] = plain(value) if is_word else value
        return values


def plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().casefold()


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
