"""How an MCP client starts this installation's `deskhand mcp`. Importing it costs nothing."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from app.core.origin import Origin
from app.packaged import console_program, is_frozen
from app.storage.paths import HOME_VARIABLE

# The running app is found by its data folder, and clients pass on little of their environment.
_FOLDER_VARIABLES = (HOME_VARIABLE, "XDG_DATA_HOME", "XDG_CONFIG_HOME")


def stdio_command(origin: Origin = Origin.MCP) -> list[str]:
    """With an absolute path, since a client's PATH is seldom the user's."""
    return [*_program(), "mcp", *(() if origin is Origin.MCP else ("--origin", origin.value))]


def _program() -> list[str]:
    if is_frozen():
        return [str(console_program())]
    if script := shutil.which("deskhand", path=sysconfig.get_path("scripts")):
        return [script]
    # -P keeps the client's working directory, which may have an `app` of its own, off the path.
    return [sys.executable, "-P", "-c", "from app.cli.main import main; raise SystemExit(main())"]


def server_entry(origin: Origin = Origin.MCP) -> dict[str, Any]:
    """`command`, `args` and, if Deskhand's folders are not the usual ones, `env`."""
    command, *arguments = stdio_command(origin)
    entry: dict[str, Any] = {"command": command, "args": arguments}
    folders = {name: os.environ[name] for name in _FOLDER_VARIABLES if os.environ.get(name)}
    if folders:
        entry["env"] = {name: str(Path(folder).expanduser().absolute()) for name, folder in folders.items()}
    return entry


def client_config(origin: Origin = Origin.MCP) -> dict[str, Any]:
    """In the form that Claude Desktop, Claude Code and Cursor read."""
    return {"mcpServers": {"deskhand": server_entry(origin)}}
