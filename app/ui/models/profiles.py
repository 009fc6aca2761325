"""What the Models page does: it edits profiles, keeps their keys and tests them."""

from __future__ import annotations

import asyncio
import itertools
import os
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from PySide6.QtCore import QObject, Signal

from app.providers.client import test_connection
from app.providers.loopback import is_loopback
from app.providers.presets import PRESETS, address_of
from app.providers.profiles import MODEL_VARIABLE, chat_model, key_from_environment
from app.providers.speech.server import try_transcribing
from app.storage import secrets
from app.storage.secrets import ADDRESS_VARIABLE, KEY_VARIABLE, Key, SecretsError, origin_of
from app.storage.settings import ModelSettings, Profile, Settings
from app.ui.preferences import Preferences
from robot.phrase import Phrase

USES = ("chat", "vision", "speech")
_SPEECH_WORDS = ("whisper", "transcribe")
_FIRST_PROFILE = Profile(preset="ollama")  # on this machine


def what_leaves(settings: Settings) -> Phrase:
    """Where messages go, as the settings and the environment have it together."""
    if (client := chat_model(settings)) is None:
        return Phrase("ui.models.leaves.nothing")
    if (address := client.describe()["base_url"]) is None:
        return Phrase("ui.models.leaves.no_address")
    server = origin_of(str(address))
    place = "local" if is_loopback(urlsplit(server).hostname or "") else "remote"
    return Phrase(f"ui.models.leaves.{place}", server=server)


def overriding_variables(settings: Settings) -> tuple[str, ...]:
    """Those that are set, if they have a chat model to apply to."""
    if chat_model(settings) is None:
        return ()
    names = (MODEL_VARIABLE, ADDRESS_VARIABLE, KEY_VARIABLE)
    return tuple(name for name in names if os.environ.get(name, "").strip())


class Profiles(QObject):
    """The keyring may block, so all that touches it runs on a thread, in order, and reports by signal."""

    key_known = Signal(str, bool, object)  # a profile's name, whether it has a key, and a Phrase to show
    concluded = Signal(bool, object)  # whether a test or a save worked, and a Phrase

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        # Not the loop's own executor, whose debug log quotes what each call returns.
        self._keyring = ThreadPoolExecutor(max_workers=1, thread_name_prefix="keyring")
        self._tasks: set[asyncio.Task[None]] = set()
        self._test: asyncio.Task[None] | None = None

    @property
    def settings(self) -> ModelSettings:
        return self._preferences.settings.models

    def add(self, stem: str) -> str:
        """Returns the new profile's name. Nothing uses it until the user says so."""
        names = (f"{stem} {number}" for number in itertools.count(1))
        name = next(each for each in names if each not in self.settings.profiles)
        self._preferences.change("models", profiles={**self.settings.profiles, name: _FIRST_PROFILE})
        return name

    def change(self, name: str, **values: object) -> None:
        old = self.settings.profiles[name]
        new = old.model_copy(update=values)
        if (new.model, address_of(new)) != (old.model, address_of(old)):
            new = new.model_copy(update={"confirm_readings": True})  # trust was given to the other model
        self._preferences.change("models", profiles={**self.settings.profiles, name: new})

    def rename(self, old: str, new: str) -> None:
        """`new` must be free."""
        profiles = {new if name == old else name: each for name, each in self.settings.profiles.items()}
        self._preferences.change("models", profiles=profiles, **self._uses_passed(old, new))
        self._start(self._use_keyring(new, lambda: _move_key(old, new)))

    def remove(self, name: str) -> None:
        profiles = {each: profile for each, profile in self.settings.profiles.items() if each != name}
        self._preferences.change("models", profiles=profiles, **self._uses_passed(name, ""))
        self.delete_key(name)

    def look_for_key(self, name: str) -> None:
        self._start(self._use_keyring(name, lambda: None))

    def save_key(self, name: str, key: str) -> None:
        address = address_of(self.settings.profiles[name])
        self._start(self._use_keyring(name, lambda: secrets.save_key(name, key, address), is_saving=True))

    def delete_key(self, name: str) -> None:
        self._start(self._use_keyring(name, lambda: secrets.delete_key(name)))

    def is_for_speech(self, name: str) -> bool:
        """A profile is often tested before it is given a use. Then its model's name is all there is."""
        if uses := [use for use in USES if getattr(self.settings, use) == name]:
            return uses == ["speech"]
        return any(word in self.settings.profiles[name].model.casefold() for word in _SPEECH_WORDS)

    def test(self, name: str) -> None:
        self.abandon_test()
        self._test = self._start(self._run_test(name, self.settings.profiles[name]))

    def abandon_test(self) -> None:
        if self._test is not None:
            self._test.cancel()

    async def close(self) -> None:
        """Wait until the last key has been written."""
        self.abandon_test()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._keyring.shutdown(wait=False)

    def _uses_passed(self, old: str, new: str) -> dict[str, str]:
        return {use: new for use in USES if getattr(self.settings, use) == old}

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _load_key(self, name: str) -> Key | None:
        return await asyncio.wrap_future(self._keyring.submit(secrets.load_key, name))

    async def _use_keyring(self, name: str, action: Callable[[], None], *, is_saving: bool = False) -> None:
        try:
            await asyncio.wrap_future(self._keyring.submit(action))
            key = await self._load_key(name)
        except SecretsError as error:
            self.key_known.emit(name, False, error.reason)
            if is_saving:
                self.abandon_test()  # it would only report a missing key
                self.concluded.emit(False, Phrase("ui.models.key.not_saved"))
            return
        if (profile := self.settings.profiles.get(name)) is not None:
            self.key_known.emit(name, key is not None, _about_key(key, profile))

    async def _run_test(self, name: str, profile: Profile) -> None:
        attempt = try_transcribing if self.is_for_speech(name) else test_connection
        key = key_from_environment(profile)
        if key is None:
            with suppress(SecretsError):  # the page already says so, and many servers need no key
                key = await self._load_key(name)
        result = await attempt(profile, key)
        self.concluded.emit(result.key == "model.connected", result)


def _move_key(old: str, new: str) -> None:
    if (key := secrets.load_key(old)) is not None:
        secrets.save_key(new, key)
        secrets.delete_key(old)


def _about_key(key: Key | None, profile: Profile) -> Phrase:
    if key is None:
        return Phrase(
            "ui.models.key.needed" if PRESETS[profile.preset].needs_key else "ui.models.key.optional"
        )
    if not key.may_go_to(address_of(profile)):
        return Phrase("ui.models.key.elsewhere", server=key.origin)
    return Phrase("ui.models.key.kept")
