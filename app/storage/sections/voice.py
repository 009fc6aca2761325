"""Speaking and listening."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from app.storage.sections.section import Section


class VoiceSettings(Section):
    enabled: bool = Field(default=False, description="Listen while you hold the talk button, and speak.")
    recognizer: Literal["local", "server"] = Field(
        default="local", description="Transcribe here, or send each recording to the speech profile's server."
    )
    model: str = Field(
        default="small", description="The local Whisper model: a size, a hub name or a folder's full path."
    )
    language: Literal["auto", "en", "zh"] = Field(default="auto", description="The language that you speak.")
    microphone: str = Field(default="", description="The microphone's name. Empty for the system's own.")
    auto_send: bool = Field(
        default=False, description="Send what was heard after a short wait, unless you edit it."
    )
    speak: Literal["never", "answers", "always"] = Field(
        default="answers", description="Read out nothing, the answers to what you spoke, or everything."
    )
