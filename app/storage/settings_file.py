"""The commented TOML file that holds the settings."""

from __future__ import annotations

import json
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from tomlkit.exceptions import InvalidCharInStringError, InvalidUnicodeValueError, ParseError, TOMLKitError
from tomlkit.items import InlineTable, Item

from app.core.wording import WordedError
from app.storage.files import write_atomically
from app.storage.sections.section import Section, choices_of, first_problem, plain
from app.storage.settings import VERSION, Settings
from robot.phrase import Phrase

_HEADING = "Deskhand's settings. Edit them while Deskhand is closed; your comments are kept."


class SettingsError(WordedError):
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
        raise SettingsError(Phrase("settings_file.dotted", path=path))
    try:
        write_atomically(path, document.as_string().encode())
    except (OSError, UnicodeEncodeError) as error:
        raise SettingsError(Phrase("settings_file.unwritable", path=path, cause=str(error))) from error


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
        raise SettingsError(Phrase("settings_file.unreadable", path=path, cause=error.strerror)) from error
    except UnicodeDecodeError as error:
        raise SettingsError(Phrase("settings_file.not_utf8", path=path)) from error
    except TOMLKitError as error:
        raise SettingsError(_explain_syntax(error, path)) from error


def _explain_syntax(error: TOMLKitError, path: Path) -> Phrase:
    words = " ".join(str(error).split()).rstrip(".")
    cause: str | Phrase = words
    if isinstance(error, ParseError):
        cause = Phrase("settings_file.at_line", cause=words.rpartition(" at line ")[0], line=error.line)
    is_escape = isinstance(error, InvalidCharInStringError | InvalidUnicodeValueError)
    return Phrase(
        "settings_file.backslash" if is_escape else "settings_file.not_toml", path=path, cause=cause
    )


def _validate(values: Mapping[str, object], path: Path) -> Settings:
    for key, value in values.items():
        if plain(key) == "version" and isinstance(value, int) and value > VERSION:
            raise SettingsError(Phrase("storage.newer", path=path, version=value, known=VERSION))
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        setting = ".".join(map(str, error.errors()[0]["loc"]))
        key = "settings_file.in_setting" if setting else "settings_file.in_file"
        raise SettingsError(Phrase(key, path=path, setting=setting, problem=first_problem(error))) from error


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
