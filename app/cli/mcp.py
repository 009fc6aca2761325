"""`deskhand mcp`: the tools, for an MCP client that starts this command."""

from __future__ import annotations

import signal
from typing import TYPE_CHECKING

import click

from app.cli.shared import open_database, print_json, read_scene, read_settings, scene_option

if TYPE_CHECKING:
    from app.core.origin import Origin


@click.command()
@click.option("--private", is_flag=True, help="Use a private simulated desk, even if the app is running.")
@scene_option
@click.option(
    "--origin",
    type=click.Choice(["mcp", "openclaw"]),
    default="mcp",
    help="Who the commands are shown to come from.",
)
@click.option("--manifest", "wants_manifest", is_flag=True, help="Print the tools as JSON, and end.")
@click.option("--config", "wants_config", is_flag=True, help="Print a client's configuration, and end.")
def mcp(private: bool, scene: str | None, origin: str, wants_manifest: bool, wants_config: bool) -> None:
    """Serve MCP on standard input and output.

    It is for the running app, or else for a private simulated desk. --scene implies --private.
    """
    import asyncio

    from app.core.origin import Origin

    if wants_manifest + wants_config + (private or scene is not None) > 1:
        raise click.UsageError("Give only one of --manifest, --config, and --private or --scene.")
    if wants_manifest:
        from app.gateways.tools.catalogue import manifest

        print_json(manifest())
    elif wants_config:
        from app.gateways.mcp.launching import client_config

        print_json(client_config(Origin(origin)))
    else:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would wait for the thread that reads the input
        asyncio.run(_serve(Origin(origin), scene, private or scene is not None))


async def _serve(origin: Origin, scene: str | None, is_private: bool) -> None:
    from app.gateways.local.client import Client
    from app.gateways.mcp.private import PrivateDesk
    from app.gateways.mcp.running_app import RunningApp
    from app.gateways.mcp.stdio import serve_stdio
    from app.storage.logs import start_logging

    start_logging("mcp")
    channel = Client()
    if not is_private and await channel.is_running():
        await serve_stdio(RunningApp(channel, origin))
        return
    settings = read_settings()
    things = read_scene(scene or settings.desk.scene)
    with open_database(is_needed=False) as database:
        desk = PrivateDesk(things, settings, database, origin)
        try:
            await serve_stdio(desk)
        finally:
            await desk.close()
