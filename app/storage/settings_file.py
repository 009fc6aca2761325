"""The commented TOML file that holds the settings."""

from __future__ import annotations

import json
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from tomlkit.exceptions import InvalidCharInStringError, InvalidUnicodeValueError, TOMLKitError
from tomlkit.items import InlineTable, Item

from app.storage.files import write_atomically
from app.storage.sections.section import Section, choices_of, plain
from app.storage.settings import VERSION, Settings

_HEADING = "Deskhand's settings. Edit them while Deskhand is closed; your comments are kept."


class SettingsError(Exception):
    """Settings that cannot be read or saved. The message is one line; the file is left as it was."""


def load_settings(path: Path) -> Settings:
    """The settings in the file, with defaults for whatever it leaves out, or for a missing file."""
    return _validate(_read(path).unwrap(), path)


def save_settings(path: Path, settings: Settings) -> None:
    """Write the settings, keeping the file's comments. A broken or newer file is never replaced."""
    document = _read(path)
    _validate(document.unwrap(), path)
    settings = _validate(settings.model_dump(warnings=False), path)  # model_copy() checks nothing
    if not document.as_string().strip():
        document = tomlkit.parse(f"# {_HEADING}\n")
    _merge(document, settings)
    if not _reads_back(document.as_string(), settings):
        raise SettingsError(
            f"{path} cannot be updated as it is written. Write its dotted keys as [sections]."
        )
    try:
        write_atomically(path, document.as_string().encode())
    except (OSError, UnicodeEncodeError) as error:
        raise SettingsError(f"{path} cannot be saved ({error}). Check the disk and the folder.") from error


def _reads_back(text: str, settings: Settings) -> bool:
    """tomlkit puts a new table in the wrong place if its parent was written with dotted keys."""
    try:
        return Settings.model_validate(tomlkit.parse(text).unwrap()) == settings
    except (TOMLKitError, ValidationError):
        return False


def _read(path: Path) -> tomlkit.TOMLDocument:
    try:
        content = path.read_bytes()
        return tomlkit.parse(content.decode(json.detect_encoding(content)).replace("\r\n", "\n"))
    except FileNotFoundError:
        return tomlkit.document()
    except OSError as error:
        raise SettingsError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from error
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except TOMLKitError as error:
        problem = " ".join(str(error).split()).rstrip(".")
        advice = "Correct it, or delete the file to use the defaults."
        if isinstance(error, InvalidCharInStringError | InvalidUnicodeValueError):
            advice = "Put a path that has backslashes in single quotes."
        raise SettingsError(f"{path} is not valid TOML: {problem}. {advice}") from error


def _validate(values: Mapping[str, object], path: Path) -> Settings:
    for key, value in values.items():
        if plain(key) == "version" and isinstance(value, int) and value > VERSION:
            raise SettingsError(
                f"{path} has version {value}, from a newer Deskhand; this one reads {VERSION}. "
                "Update Deskhand."
            )
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        where = f"{path}, {'.'.join(map(str, first['loc']))}" if first["loc"] else path
        if first["type"] == "value_error":
            raise SettingsError(f"{where}: {first['ctx']['error']}.") from error
        advice = "Write it as a [section]" if first["type"] in ("model_type", "dict_type") else first["msg"]
        raise SettingsError(f"{where}: {first['input']!r:.60} is not allowed. {advice}.") from error


def _merge(table: MutableMapping[str, Any], section: Section) -> None:
    """Bring a table up to date, touching only what differs and adding what is missing."""
    spellings = {plain(key): key for key in table}
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        key = spellings.get(name, name)
        if isinstance(value, Section):
            _merge(_subtable(table, key), value)
        elif isinstance(value, dict):
            _merge_named(_subtable(table, key, field), value)
        elif key not in table:
            table[key] = value if isinstance(table, InlineTable) else _commented(value, field)
        elif table[key] != value:
            table[key] = value


def _merge_named(table: MutableMapping[str, Any], sections: Mapping[str, Section]) -> None:
    """Tables that the user names: their names are kept exactly, and those that are gone are removed."""
    for name in [name for name in table if name not in sections]:
        del table[name]
    for name, section in sections.items():
        _merge(_subtable(table, name), section)


def _subtable(table: MutableMapping[str, Any], key: str, field: FieldInfo | None = None) -> Any:
    if key not in table and isinstance(table, InlineTable):
        table[key] = tomlkit.inline_table()
    elif key not in table:
        table[key] = _commented(tomlkit.table(is_super_table=False), field) if field else tomlkit.table()
    return table[key]


def _commented(value: Any, field: FieldInfo) -> Item:
    choices = f" One of: {', '.join(choices_of(field))}." if choices_of(field) else ""
    item: Item = tomlkit.item(value)
    item.comment(f"{field.description}{choices}")
    item.trivia.comment_ws = "  "
    return item
