"""Speaks through the program that the system has for it. Text goes in on its input, never as an argument."""

from __future__ import annotations

import asyncio
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress

from app.extras.child import Child, Exit, read_lines
from app.providers.speech.recognizer import SpeechError
from robot.phrase import Language, Phrase

_LOCALES = {Language.ENGLISH: "en", Language.CHINESE: "zh_CN"}
_ESPEAK_VOICES = {Language.ENGLISH: "en-us", Language.CHINESE: "cmn-latn-pinyin"}
_MAC_VOICE = re.compile(r"(.+?)\s+([a-z]{2,3}_\w+)\s+#")
_MAC_FAVOURITES = ("Samantha", "Daniel", "Tingting", "Ting-Ting")  # the list begins with novelty voices
_PATIENCE = 5.0  # s for cutting speech off
_NO_SUCH_VOICE = 3  # the exit status of the script below
_POWERSHELL = (
    "Add-Type -AssemblyName System.Speech; $s = New-Object System.Speech.Synthesis.SpeechSynthesizer; "
    "$v = @($s.GetInstalledVoices() | Where-Object {{ $_.Enabled -and "
    "$_.VoiceInfo.Culture.Name -like '{culture}*' }}); if (-not $v) {{ exit {missing} }}; "
    "if ($s.Voice.Culture.Name -notlike '{culture}*') {{ $s.SelectVoice($v[0].VoiceInfo.Name) }}; "
    "$r = New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8); "
    "$s.Speak($r.ReadToEnd())"
)
# What these programs would obey instead of reading out: [[commands]], <markup>, and spd-say's "!-!".
_COMMAND_MARKS = re.compile(r"[\[\]<>]|!-!|[\x00-\x1f]")


async def speak(text: str, language: Language) -> None:
    """Returns when it has been said; cancelling it cuts the speech off. Raises SpeechError."""
    line = _COMMAND_MARKS.sub(" ", text).encode(errors="replace") + b"\n"
    ending = Exit(None)
    for command in await _commands(language):
        ending, _ = await _run(command, line)
        if ending.status == 0:
            return
    if sys.platform == "linux" or ending.status not in (None, _NO_SUCH_VOICE):
        raise SpeechError(Phrase("voice.error.no_speech"))
    raise SpeechError(Phrase("voice.error.no_voice", language=Phrase(f"voice.language.{language}")))


async def _commands(language: Language) -> list[list[str]]:
    """The ways to speak, the best first."""
    locale = _LOCALES[language]
    if sys.platform == "win32":
        script = _POWERSHELL.format(culture=locale.replace("_", "-"), missing=_NO_SUCH_VOICE)
        return [["powershell", "-NoProfile", "-NonInteractive", "-Command", script]]
    if sys.platform == "darwin":
        _, listing = await _run(["say", "-v", "?"])
        return [["say", "-v", name] for name in _mac_voices(listing, locale)[:1]]
    commands = [
        ["spd-say", "--wait", "--pipe-mode", "--application-name", "Deskhand", "--language", str(language)],
        ["espeak-ng", "--stdin", "-b", "1", "-v", _ESPEAK_VOICES[language]],
    ]
    if language is Language.CHINESE:
        commands.reverse()  # Speech Dispatcher picks eSpeak's "cmn", which reads the tones out in English
    return [command for command in commands if shutil.which(command[0])]


def _mac_voices(listing: Sequence[str], locale: str) -> list[str]:
    found = filter(None, map(_MAC_VOICE.match, listing))
    names = [each[1] for each in found if each[2].startswith(locale)]
    return sorted(names, key=lambda name: not name.startswith(_MAC_FAVOURITES))


async def _run(command: Sequence[str], given: bytes = b"") -> tuple[Exit, list[str]]:
    child, lines = Child(command, read_lines), []
    child.send(given)
    child.close_input()
    try:
        while not isinstance(line := await child.receive(), Exit):
            lines.append(line)
    except asyncio.CancelledError:
        # Its server would speak on, and cancels only for clients that are still there.
        if command[0] == "spd-say" and given:
            with suppress(TimeoutError):
                await asyncio.wait_for(_run(["spd-say", "--cancel"]), _PATIENCE)
        raise
    finally:
        await child.end()
    return line, lines
