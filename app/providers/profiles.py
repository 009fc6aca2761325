"""Chooses the model, the server and the key from the settings and the environment."""

from __future__ import annotations

import os
from functools import partial

from app.providers.client import ChatClient
from app.providers.presets import PRESETS, address_of
from app.storage.secrets import (
    ADDRESS_VARIABLE,
    KEY_VARIABLE,
    Key,
    SecretsError,
    load_key,
    origin_of,
    save_key,
)
from app.storage.settings import Profile, Settings
from robot.language.modelled.model import ModelError

MODEL_VARIABLE = "DESKHAND_MODEL"


def chat_model(settings: Settings, profile_name: str | None = None) -> ChatClient | None:
    """The chat profile as the environment overrides it, or a named profile as it stands. Does no I/O."""
    models = settings.models
    name = profile_name or models.chat
    profile = models.profiles.get(name)
    if not profile_name:
        profile = _overridden(profile)
    if profile is None:
        return None
    find_key = partial(key_for, name, profile, models.profiles.get(name))
    return ChatClient(name or profile.model, profile, find_key, is_strict=models.strict)


def vision_model(settings: Settings) -> ChatClient | None:
    return chat_model(settings, settings.models.vision) if settings.models.vision else None


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _overridden(saved: Profile | None) -> Profile | None:
    """Other programs set the OPENAI_ variables too, so those alone never turn a model on."""
    address, model = _variable(ADDRESS_VARIABLE), _variable(MODEL_VARIABLE)
    if saved is None and not model:
        return None
    profile = saved or Profile(preset="openai")
    if address:
        is_elsewhere = origin_of(address) != origin_of(address_of(profile))
        preset = "custom" if is_elsewhere else profile.preset
        profile = profile.model_copy(update={"base_url": address, "preset": preset})
    if model and model != profile.model:  # trust in one model's readings is not trust in another's
        profile = profile.model_copy(update={"model": model, "confirm_readings": True})
    return profile


def key_from_environment(profile: Profile) -> Key | None:
    """The key in the environment, if it is meant for the profile's server."""
    key = Key(_variable(KEY_VARIABLE), _variable(ADDRESS_VARIABLE) or PRESETS["openai"].base_url)
    return key if key and key.may_go_to(address_of(profile)) else None


def key_for(name: str, profile: Profile, saved: Profile | None) -> Key | None:
    """The key meant for the profile's server, if there is one. It blocks."""
    address = address_of(profile)
    if given := key_from_environment(profile):
        return given
    if saved is None or origin_of(address_of(saved)) != origin_of(address):
        return None
    try:
        key = load_key(name)
        if key and key.origin is None:
            save_key(name, key, address)
    except SecretsError as error:
        if PRESETS[profile.preset].needs_key:
            raise ModelError(error.reason) from None
        return None
    return key
