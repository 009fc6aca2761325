"""How an MCP client starts this installation's `deskhand mcp`. Importing it costs nothing."""

from __future__ import annotations

import os
import shutil
import sys
import sysconfig
from typing import Any

from app.core.origin import Origin
from app.storage.paths import HOME_VARIABLE, data_folder


def stdio_command(origin: Origin = Origin.MCP) -> list[str]:
    """With an absolute path, since a client's PATH is seldom the user's."""
    script = shutil.which("deskhand", path=sysconfig.get_path("scripts"))
    # -P keeps the client's working directory, which may have an `app` of its own, off the path.
    module = [sys.executable, "-P", "-c", "from app.cli.main import main; raise SystemExit(main())"]
    return [
        *([script] if script else module),
        "mcp",
        *(() if origin is Origin.MCP else ("--origin", origin.value)),
    ]


def server_entry(origin: Origin = Origin.MCP) -> dict[str, Any]:
    """`command`, `args` and, if this Deskhand has a home of its own, `env`."""
    command, *arguments = stdio_command(origin)
    entry: dict[str, Any] = {"command": command, "args": arguments}
    if os.environ.get(HOME_VARIABLE):  # the running app is found through it
        entry["env"] = {HOME_VARIABLE: str(data_folder())}
    return entry


def client_config(origin: Origin = Origin.MCP) -> dict[str, Any]:
    """In the form that Claude Desktop, Claude Code and Cursor read."""
    return {"mcpServers": {"deskhand": server_entry(origin)}}
