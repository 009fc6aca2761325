"""The servers that Deskhand knows, and how each differs."""

from __future__ import annotations

from dataclasses import dataclass

from app.storage.settings import Profile
from robot.language.modelled.model import Format


@dataclass(frozen=True)
class Quirks:
    """Where to start. What a server really accepts is learned from its answers."""

    formats: tuple[Format, ...] = (Format.SCHEMA, Format.OBJECT, Format.TEXT)  # the best first
    token_limit_field: str = "max_tokens"
    takes_temperature: bool = True
    reasons_untagged: bool | None = None  # in the reply, with only the closing tag; None if unknown


@dataclass(frozen=True)
class Preset:
    label: str
    base_url: str
    needs_key: bool
    quirks: Quirks = Quirks()


PRESETS: dict[str, Preset] = {
    "openai": Preset(
        "OpenAI",
        "https://api.openai.com/v1",
        True,
        Quirks(token_limit_field="max_completion_tokens", reasons_untagged=False),
    ),
    "deepseek": Preset(
        "DeepSeek",
        "https://api.deepseek.com/v1",
        True,
        Quirks((Format.OBJECT, Format.TEXT), reasons_untagged=False),
    ),
    "qwen": Preset("Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", True),
    "minimax": Preset("MiniMax", "https://api.minimax.io/v1", True, Quirks(takes_temperature=False)),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", True, Quirks(reasons_untagged=False)),
    "ollama": Preset("Ollama", "http://127.0.0.1:11434/v1", False),
    "lmstudio": Preset("LM Studio", "http://127.0.0.1:1234/v1", False, Quirks((Format.SCHEMA, Format.TEXT))),
    "vllm": Preset("vLLM", "http://127.0.0.1:8000/v1", False),
    "llamacpp": Preset("llama.cpp", "http://127.0.0.1:8080/v1", False),
    "custom": Preset("Custom", "", False),
}


def address_of(profile: Profile) -> str:
    return (profile.base_url.strip() or PRESETS[profile.preset].base_url).rstrip("/")
