"""What every table of the settings file has in common."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo

from app.core.wording import WordedError
from robot.phrase import Phrase

_ADVICE = {  # by pydantic's type of error
    "model_type": "section",
    "dict_type": "section",
    "literal_error": "choice",
    "greater_than_equal": "at_least",
    "less_than_equal": "at_most",
    "bool_type": "switch",
    "int_type": "whole",
    "float_type": "number",
    "finite_number": "number",
    "string_type": "text",
    "string_too_short": "not_empty",
    "list_type": "list",
}


class BadValueError(WordedError, ValueError):
    """What a setting's check raises. Its key is one of the table `settings_file.value`."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(Phrase(f"settings_file.value.{key}", **values))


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
                raise BadValueError("twice", name=quoted(name))
            if name not in cls.model_fields:
                nearest = get_close_matches(name, cls.model_fields, n=1) or list(cls.model_fields)
                raise BadValueError("unknown", name=quoted(key), choices=one_of(*nearest))
            is_word = isinstance(value, str) and choices_of(cls.model_fields[name])
            values[name] = plain(value) if is_word else value
        return values


def first_problem(error: ValidationError) -> Phrase:
    """What is wrong with a section, and what to write instead."""
    first = error.errors()[0]
    details = first.get("ctx", {})
    if isinstance(cause := details.get("error"), WordedError):
        return cause.reason
    if first["type"] == "literal_error":
        details = {"expected": details["expected"].replace(" or ", ", ")}
    advice = Phrase(
        f"settings_file.value.{_ADVICE.get(first['type'], 'other')}", message=first["msg"], **details
    )
    return Phrase("settings_file.value.refused", value=quoted(first["input"]), advice=advice)


def quoted(value: object) -> str:
    return f"{value!r:.60}"


def one_of(first: str, *others: str) -> str | Phrase:
    return Phrase("settings_file.value.either", first=first, rest=one_of(*others)) if others else first


def plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).strip().casefold()


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    return get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
