"""`deskhand redis-password`."""

from __future__ import annotations

import sys

import click

from app.cli.shared import read_settings


@click.command("redis-password")
def redis_password() -> int:
    """Keep the password for the setting redis.url in the system's keyring. An empty one forgets it."""
    from app.gateways.redis.password import save_password
    from app.storage.secrets import SecretsError
    from app.storage.sections.redis import PASSWORD_VARIABLE

    url = read_settings().redis.url
    if sys.stdin.isatty():
        password = click.prompt(f"Password for {url}", default="", show_default=False, hide_input=True)
    else:
        password = sys.stdin.readline().strip()
    try:
        save_password(url, password)
    except SecretsError:
        raise click.ClickException(
            f"there is no keyring to use, or it is locked. Unlock it, or set {PASSWORD_VARIABLE}."
        ) from None
    click.echo(f"The password for {url} is {'saved' if password else 'forgotten'}.")
    return 0
