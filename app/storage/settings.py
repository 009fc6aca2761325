"""The user's settings.

To add a setting, add a field with a default and a description: the file's comments follow from it.
"""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from app.cameras.identity import SIMULATED, WEBCAM, is_identity
from app.storage.sections.episodes import EpisodeSettings
from app.storage.sections.http import HttpSettings
from app.storage.sections.inbox import InboxSettings
from app.storage.sections.mcp import McpSettings
from app.storage.sections.openclaw import OpenClawSettings
from app.storage.sections.redis import RedisSettings
from app.storage.sections.ros import RosSettings
from app.storage.sections.section import BadValueError, Section, one_of, quoted
from app.storage.sections.voice import VoiceSettings
from scheduler.conditions import Hours
from scheduler.triggers import DutyError

VERSION = 1


class WindowSettings(Section):
    language: Literal["system", "en", "zh"] = Field(
        default="system", description="The language of the window. Replies follow the language you write in."
    )
    theme: Literal["system", "light", "dark"] = Field(default="system", description="The window's colours.")


class ViewSettings(Section):
    shadows: bool = Field(default=True, description="Draw shadows. Turn them off if the view is slow.")
    skin_folder: str = Field(
        default="", description="A folder with the maker's STL files of the arm. Empty for the built-in look."
    )


class DeskSettings(Section):
    scene: str = Field(default="default", description="The desk to start with: a preset's name or a file.")


class ArmSettings(Section):
    speed: float = Field(
        default=2.0, ge=0.2, le=2.0, description="The top speed of each joint in rad/s, from 0.2 to 2.0."
    )


class RealArmSettings(Section):
    port: str = Field(default="", description="The arm's serial port or URL, as it was last connected.")
    leader_port: str = Field(default="", description="The same for a leader arm.")
    speed: float = Field(
        default=1.0, ge=0.2, le=2.0, description="The real arm's top speed in rad/s, from 0.2 to 2.0."
    )


def _check_hours(text: str) -> str:
    try:
        Hours.read(text)
    except DutyError:
        raise BadValueError("hours", value=quoted(text)) from None
    return text


SpanOfHours = Annotated[str, AfterValidator(_check_hours)]


class QuietSettings(Section):
    """The gate for everything that Deskhand does unprompted."""

    do_not_disturb: bool = Field(default=False, description="Hold back everything unprompted.")
    pause_watching: bool = Field(
        default=False, description="Watch nothing: no screen, camera, file, process or desk."
    )
    hours: SpanOfHours = Field(default="", description="Quiet hours, such as 23:00-07:00. Empty for none.")
    keep_appointments: bool = Field(
        default=True, description="Let what you set for an exact time pass quiet hours and the hourly limit."
    )
    most_per_hour: int = Field(
        default=20, ge=1, le=3600, description="How often in an hour Deskhand may speak or move unprompted."
    )
    model_calls_per_day: int = Field(
        default=30, ge=0, le=100_000, description="How often in a day it may call a model unprompted."
    )


class HeartbeatSettings(Section):
    delay_minutes: int = Field(
        default=5, ge=1, le=60, description="From the end of a conversation to its review, from 1 to 60."
    )
    active_hours: SpanOfHours = Field(
        default="08:00-23:00", description="Outside these hours the review waits. Empty for always."
    )
    use_model: bool = Field(
        default=False, description="Send the conversation and the open items to the chat model for review."
    )
    ack_max_chars: int = Field(
        default=300, ge=50, le=2000, description="Beside the model's all-clear, text this short is dropped."
    )
    prompt: str = Field(default="", description="Your own instructions for the review.")


class DutySettings(Section):
    ask_in_simulation: bool = Field(
        default=False, description="A duty with no standing approval asks before it moves the simulated arm."
    )


def _check_area(area: list[int]) -> list[int]:
    if len(area) != 4 or min(area[:2]) < 0 or min(area[2:]) <= 0:
        raise BadValueError("area", value=quoted(area))
    return area


Area = Annotated[list[int], AfterValidator(_check_area)]
AreaOrAll = Annotated[list[int], AfterValidator(lambda area: area and _check_area(area))]


class WatchSettings(Section):
    watch: bool = Field(default=False, description="Look out for what your rules name.")
    interval: float = Field(
        default=2.0, ge=0.2, le=600, description="Seconds between looks, from 0.2 to 600."
    )
    use_model: bool = Field(
        default=False, description="Send changed parts to the vision model, for rules with a description."
    )


class ScreenSettings(WatchSettings):
    in_classic: bool = Field(default=False, description="Watch also while the whole window is open.")
    monitor: str = Field(default="", description="The monitor's id. Empty for the primary one.")
    region: AreaOrAll = Field(
        default_factory=list, description="The part to watch, as [left, top, width, height]. Empty for all."
    )
    excluded_areas: list[Area] = Field(
        default_factory=list, description="Parts of the monitor to blank, each as [left, top, width, height]."
    )
    excluded_windows: list[str] = Field(
        default_factory=list, description="Blank the windows whose title or program has one of these in it."
    )
    hash: Literal["phash", "dhash", "ahash"] = Field(
        default="phash", description="How parts that were already read are recognised."
    )


def _check_camera(identity: str) -> str:
    if not is_identity(identity):
        raise BadValueError("camera", value=quoted(identity))
    return identity


class CameraSettings(WatchSettings):
    """The camera that looks at the desk."""

    perception: Literal["truth", "camera"] = Field(
        default="truth", description="Whether the arm knows the desk from the simulator or by sight."
    )
    desk: Annotated[str, AfterValidator(_check_camera)] = Field(
        default=SIMULATED, description="The desk camera: simulated, video: and a file's path, or a webcam."
    )
    wrist: Annotated[str, AfterValidator(lambda identity: identity and _check_camera(identity))] = Field(
        default="", description="The camera on the gripper, written in the same way. Empty for none."
    )

    @model_validator(mode="after")
    def _share_no_webcam(self) -> Self:
        if self.desk == self.wrist and self.desk.startswith(WEBCAM):
            raise BadValueError("same_webcam")
        return self


class DesktopSettings(Section):
    """A shortcut is checked when it is bound, so that a bad one costs no other setting."""

    stop_shortcut: str = Field(
        default="Ctrl+Shift+F9", description="Stops the arm from any program. Empty for none."
    )
    summon_shortcut: str = Field(
        default="Ctrl+Shift+F7", description="Brings up the input from any program. Empty for none."
    )
    notifications: bool = Field(default=True, description="Show system notifications, where there are any.")
    tray: bool = Field(default=True, description="Show an icon in the tray, where there is one.")
    start_at_login: bool = Field(default=False, description="Start as a ball when you log in.")


PresetName = Literal[
    "openai", "deepseek", "qwen", "minimax", "anthropic", "ollama", "lmstudio", "vllm", "llamacpp", "custom"
]


class Profile(Section):
    """One model on one server. Its key is in the keyring, never here."""

    preset: PresetName = Field(default="custom", description="The kind of server.")
    base_url: str = Field(default="", description="The server's address. Empty for the preset's own.")
    model: str = Field(default="", description="The model's name, as the server spells it.")
    timeout: float = Field(
        default=60.0, ge=1, le=600, description="Seconds to wait for an answer, from 1 to 600."
    )
    confirm_readings: bool = Field(
        default=True, description="Show how the model read a request, and ask before anything moves."
    )


class ModelSettings(Section):
    chat: str = Field(default="", description="The profile that reads requests and chats. Empty for none.")
    vision: str = Field(default="", description="The profile for pictures. Empty for none.")
    speech: str = Field(default="", description="The profile for speech. Empty for none.")
    strict: bool = Field(
        default=False, description="Report a server or a reply that does not fit, and try no other way."
    )
    profiles: dict[str, Profile] = Field(
        default_factory=dict, description="A table for each model, such as [models.profiles.local]."
    )

    @model_validator(mode="after")
    def _name_real_profiles(self) -> Self:
        if not all(name.strip() for name in self.profiles):
            raise BadValueError("nameless_profile")
        for use, name in (("chat", self.chat), ("vision", self.vision), ("speech", self.speech)):
            if name and name not in self.profiles:
                choices = one_of(*map(repr, (*self.profiles, "")))
                raise BadValueError("no_profile", use=use, name=quoted(name), choices=choices)
        return self


class Settings(Section):
    version: int = Field(
        default=VERSION, ge=1, le=VERSION, description="This file's format. Leave it as it is."
    )
    window: WindowSettings = WindowSettings()
    view: ViewSettings = ViewSettings()
    desk: DeskSettings = DeskSettings()
    arm: ArmSettings = ArmSettings()
    real_arm: RealArmSettings = RealArmSettings()
    models: ModelSettings = ModelSettings()
    quiet: QuietSettings = QuietSettings()
    heartbeat: HeartbeatSettings = HeartbeatSettings()
    duties: DutySettings = DutySettings()
    screen: ScreenSettings = ScreenSettings()
    camera: CameraSettings = CameraSettings()
    desktop: DesktopSettings = DesktopSettings()
    voice: VoiceSettings = VoiceSettings()
    episodes: EpisodeSettings = EpisodeSettings()
    inbox: InboxSettings = InboxSettings()
    http: HttpSettings = HttpSettings()
    mcp: McpSettings = McpSettings()
    redis: RedisSettings = RedisSettings()
    ros: RosSettings = RosSettings()
    openclaw: OpenClawSettings = OpenClawSettings()
