"""Lets uv use the package index that the user has set for pip, whose settings it does not read."""

from __future__ import annotations

import configparser
import os
import sys
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import site_config_dir, user_config_path

_UV_INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS")
_UV_INDEX_KEYS = {"index", "index-url", "extra-index-url", "find-links", "no-index"}
# pip's option, uv's variable, and what stands between several values there
_COUNTERPARTS = (
    ("index-url", "UV_DEFAULT_INDEX", " "),
    ("extra-index-url", "UV_INDEX", " "),
    ("find-links", "UV_FIND_LINKS", ","),
    ("trusted-host", "UV_INSECURE_HOST", " "),
)


def with_index_settings(variables: Mapping[str, str]) -> dict[str, str]:
    """uv's own settings come first. These go in variables, since an address may hold a password."""
    if any(map(variables.get, _UV_INDEX_VARIABLES)) or any(map(_names_an_index, _uv_files(variables))):
        return dict(variables)
    pip = _pip_options(variables)
    added = {name: gap.join(pip[option].split()) for option, name, gap in _COUNTERPARTS if pip.get(option)}
    if pip.get("cert"):
        added["SSL_CERT_FILE"] = pip["cert"]
    if pip.get("proxy"):
        added["HTTPS_PROXY"] = added["HTTP_PROXY"] = pip["proxy"]
    if configparser.RawConfigParser.BOOLEAN_STATES.get(pip.get("no-index", "").lower()):
        added["UV_OFFLINE"] = "1"
    return {**added, **variables}


def _uv_files(variables: Mapping[str, str]) -> list[Path]:
    if chosen := variables.get("UV_CONFIG_FILE"):
        return [Path(chosen)]
    if sys.platform == "win32":
        folders = [variables.get("APPDATA", ""), variables.get("PROGRAMDATA", "")]
    else:
        folders = [variables.get("XDG_CONFIG_HOME") or str(Path.home() / ".config"), "/etc/xdg", "/etc"]
    return [Path(folder, "uv", "uv.toml") for folder in folders if folder]


def _names_an_index(file: Path) -> bool:
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return False
    return not _UV_INDEX_KEYS.isdisjoint([*table, *table.get("pip", ())])


def _pip_options(variables: Mapping[str, str]) -> dict[str, str]:
    parser = configparser.RawConfigParser()
    for file in _pip_files(variables):
        with suppress(configparser.Error, ValueError):
            parser.read(file, encoding="utf-8-sig")
    options = {
        name: value
        for table in ("global", "install")
        if table in parser
        for name, value in parser.items(table)
    }
    options |= {name[4:]: value for name, value in variables.items() if name.startswith("PIP_")}
    return {name.lower().replace("_", "-"): value for name, value in options.items()}


def _pip_files(variables: Mapping[str, str]) -> list[Path]:
    """In pip's order, in which the last one wins."""
    chosen = variables.get("PIP_CONFIG_FILE")
    if chosen == os.devnull:
        return []
    name, old_folder = ("pip.ini", "pip") if sys.platform == "win32" else ("pip.conf", ".pip")
    folders = [
        *map(Path, site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep)),
        Path("/etc"),
        Path.home() / old_folder,
        Path.home() / ".config" / "pip",
        user_config_path("pip", appauthor=False, roaming=True),
    ]
    return [folder / name for folder in folders] + ([Path(chosen)] if chosen else [])
