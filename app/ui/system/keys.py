"""Key combinations as people write them, and each key's code on each system."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from string import ascii_uppercase, digits

from robot.phrase import Phrase

_LONGEST_QUOTATION = 40  # characters


class Modifier(Enum):
    CTRL = "Ctrl"
    ALT = "Alt"
    SHIFT = "Shift"
    META = "Meta"  # the Windows, Super or Command key


@dataclass(frozen=True)
class Key:
    name: str
    keysym_name: str  # as XKB spells it
    keysym: int
    windows: int  # a virtual key
    mac: int | None  # a place on the keyboard; None if Macs lack the key


# The letters and digits of an ANSI keyboard, each at the index of its macOS key code.
_MAC_PLACES = "ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K    NM"
_MAC_F1_TO_F20 = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106, 64, 79, 80, 90)

_CHARACTER_KEYS = tuple(
    Key(character, character.lower(), ord(character.lower()), ord(character), _MAC_PLACES.index(character))
    for character in ascii_uppercase + digits
)
_FUNCTION_KEYS = tuple(
    Key(f"F{index + 1}", f"F{index + 1}", 0xFFBE + index, 0x70 + index, mac)
    for index, mac in enumerate(_MAC_F1_TO_F20)
)
_PAUSE = Key("Pause", "Pause", 0xFF13, 0x13, None)
_NAMED_KEYS = (
    Key("Space", "space", 0x20, 0x20, 49),
    Key("Enter", "Return", 0xFF0D, 0x0D, 36),
    Key("Esc", "Escape", 0xFF1B, 0x1B, 53),
    Key("Backspace", "BackSpace", 0xFF08, 0x08, 51),
    Key("Insert", "Insert", 0xFF63, 0x2D, None),
    Key("Delete", "Delete", 0xFFFF, 0x2E, 117),
    Key("Home", "Home", 0xFF50, 0x24, 115),
    Key("End", "End", 0xFF57, 0x23, 119),
    Key("PageUp", "Prior", 0xFF55, 0x21, 116),
    Key("PageDown", "Next", 0xFF56, 0x22, 121),
    Key("Left", "Left", 0xFF51, 0x25, 123),
    Key("Up", "Up", 0xFF52, 0x26, 126),
    Key("Right", "Right", 0xFF53, 0x27, 124),
    Key("Down", "Down", 0xFF54, 0x28, 125),
    _PAUSE,
)

_KEYS = {key.name.casefold(): key for key in (*_CHARACTER_KEYS, *_FUNCTION_KEYS, *_NAMED_KEYS)}
_MODIFIERS = {modifier.value.casefold(): modifier for modifier in Modifier}
_OTHER_NAMES = {
    "control": "ctrl",
    "option": "alt",
    "win": "meta",
    "super": "meta",
    "cmd": "meta",
    "command": "meta",
    "return": "enter",
    "escape": "esc",
    "del": "delete",
    "pgup": "pageup",
    "pgdown": "pagedown",
    "空格": "space",
    "回车": "enter",
}


class ShortcutError(Exception):
    def __init__(self, cause: str, text: str) -> None:
        super().__init__(cause, text)
        self.phrase = Phrase(f"ui.desktop.invalid.{cause}", text=text[:_LONGEST_QUOTATION])


@dataclass(frozen=True)
class Shortcut:
    modifiers: frozenset[Modifier]
    key: Key

    @classmethod
    def read(cls, text: str) -> Shortcut | None:
        """From "Ctrl+Shift+F9", in any order, letter case and width. An empty text is none."""
        plain = "".join(unicodedata.normalize("NFKC", text).split())
        if not plain:
            return None
        modifiers, keys = set(), []
        for word in re.split(r"[+\-–]", plain):
            name = _OTHER_NAMES.get(word.casefold(), word.casefold())
            if name in _MODIFIERS:
                modifiers.add(_MODIFIERS[name])
            elif name in _KEYS:
                keys.append(_KEYS[name])
            elif name:
                raise ShortcutError("unknown_key", word)
        if len(keys) != 1:
            raise ShortcutError("one_key", text)
        if modifiers <= {Modifier.SHIFT} and keys[0] not in (*_FUNCTION_KEYS, _PAUSE):
            raise ShortcutError("needs_modifier", text)
        return cls(frozenset(modifiers), keys[0])

    def mask(self, bits: dict[Modifier, int]) -> int:
        return sum(bits[modifier] for modifier in self.modifiers)

    def __str__(self) -> str:
        return "+".join([*(each.value for each in Modifier if each in self.modifiers), self.key.name])
