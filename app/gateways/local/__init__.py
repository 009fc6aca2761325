"""The command channel: how `deskhand send` and `deskhand mcp` reach the running app."""
