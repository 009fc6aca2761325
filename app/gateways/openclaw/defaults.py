"""What Deskhand writes into OpenClaw's configuration: its model, quiet and safe defaults, and itself."""

from __future__ import annotations

import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.core.origin import Origin
from app.gateways.mcp.launching import server_entry
from app.gateways.openclaw.config import ERRAND_AGENT, MAIN_AGENT, PROVIDER, USUAL_PORT, Config, patch_for
from app.gateways.openclaw.errors import Cause, OpenClawError, problem
from app.gateways.openclaw.program import KEY_VARIABLE
from app.providers.presets import PRESETS, address_of
from app.providers.profiles import chat_model, key_from_environment
from app.storage.secrets import SecretsError, load_key, origin_of
from app.storage.settings import Profile, Settings

MCP_SERVER = "mcp.servers.deskhand"

_FREE_PORTS = range(20_000, 30_000)  # below those that systems hand out by themselves
_MCP_SECONDS = 180  # a task for the arm, with a question to the person in it
_QUIET = {
    "update.checkOnStart": False,
    "telemetry.enabled": False,
    "models.catalogRefresh.enabled": False,
    "discovery.mdns.mode": "off",
    "agents.defaults.heartbeat.every": "0m",
    "agents.defaults.skipBootstrap": True,  # or it answers its first task by asking for a name
    "plugins.entries.memory-core.config.dreaming.enabled": False,
    "skills.workshop.autonomous.mode": "off",
    "cron.enabled": False,
}
_SAFE = {
    "gateway.mode": "local",
    "gateway.bind": "loopback",
    "gateway.auth.mode": "token",
    "tools.profile": "coding",
    "tools.deny": ["gateway"],  # by which it would update itself
    "tools.exec.mode": "ask",
    "tools.elevated.enabled": False,
    "tools.fs.workspaceOnly": True,  # which keeps it from this file, and from Deskhand's token
}


@dataclass(frozen=True)
class Model:
    """Deskhand's chat model."""

    profile: Profile
    saved_as: str | None  # the profile whose key in the keyring is for this server

    @classmethod
    def of(cls, settings: Settings) -> Model:
        client = chat_model(settings)
        told = client.describe() if client else {}
        if not (told.get("base_url") and told.get("model")):
            raise problem(Cause.NOT_NOW, "no_model")
        profile = Profile.model_validate({name: told[name] for name in ("preset", "base_url", "model")})
        saved = settings.models.profiles.get(settings.models.chat)
        is_same_server = saved is not None and origin_of(address_of(saved)) == origin_of(profile.base_url)
        return cls(profile, settings.models.chat if is_same_server else None)

    def patch(self) -> dict[str, Any]:
        return patch_for(self.values())

    def values(self) -> dict[str, object]:
        name = self.profile.model.strip()
        provider = {
            "baseUrl": self.profile.base_url,
            "api": "openai-completions",
            "apiKey": {"source": "env", "provider": "default", "id": KEY_VARIABLE},  # so it is in no file
            "models": [{"id": name, "name": name}],
        }
        return {
            f"models.providers.{PROVIDER}": provider,
            "agents.defaults.model.primary": f"{PROVIDER}/{name}",
        }

    def key_for(self, config: Config) -> str:
        """Only if OpenClaw would send it to the server that it is meant for. It blocks."""
        address, needs_key = self.profile.base_url, PRESETS[self.profile.preset].needs_key
        if origin_of(config.text(f"models.providers.{PROVIDER}.baseUrl")) != origin_of(address):
            raise problem(Cause.NOT_NOW, "model_changed")
        key = key_from_environment(self.profile)
        try:
            key = key or (load_key(self.saved_as) if self.saved_as else None)
        except SecretsError as error:
            if needs_key:
                raise OpenClawError(Cause.NOT_NOW, error.reason) from None
        if key and key.may_go_to(address):
            return key
        if needs_key:
            raise problem(Cause.NOT_NOW, "no_key")
        return ""


def first_patch(model: Model, folder: Path) -> dict[str, Any]:
    # An errand reads strangers' pages, so its agent has nothing that they could turn against the user.
    reader = {"tools": {"allow": ["web_search", "web_fetch"]}, "skills": []}
    own = {
        "gateway.port": _free_port(),
        "gateway.auth.token": secrets.token_hex(24),
        "gateway.http.endpoints.chatCompletions.enabled": True,
        "hooks.enabled": True,
        "hooks.token": secrets.token_hex(24),
        "logging.file": str(folder / "logs" / "openclaw.log"),
        "agents.ownership": "explicit",
        "agents.defaults.systemAgent.agentId": MAIN_AGENT,
        "agents.defaults.heartbeat.agentId": MAIN_AGENT,
        f"agents.entries.{MAIN_AGENT}": {"workspace": str(folder / "workspace")},
        f"agents.entries.{ERRAND_AGENT}": {"workspace": str(folder / "errands"), **reader},
    }
    return patch_for({**_QUIET, **_SAFE, **own, **model.values()})


def mcp_patch(is_registered: bool) -> dict[str, Any]:
    timeouts = {"requestTimeoutMs": _MCP_SECONDS * 1000, "connectionTimeoutMs": 60_000}
    return patch_for({MCP_SERVER: {**server_entry(Origin.OPENCLAW), **timeouts} if is_registered else None})


def _free_port() -> int:
    """Not the usual one, which the owner's own OpenClaw may want."""
    for _ in range(20):
        with socket.socket() as trial, suppress(OSError):
            trial.bind(("127.0.0.1", secrets.choice(_FREE_PORTS)))
            return int(trial.getsockname()[1])
    return USUAL_PORT
