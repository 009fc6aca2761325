import pytest

from app.core.wording import Wording
from app.ui.system.keys import Shortcut, ShortcutError
from robot.phrase import Language


@pytest.mark.parametrize(
    ("written", "proper"),
    [
        ("shift + CONTROL + f9", "Ctrl+Shift+F9"),
        ("Ｃｔｒｌ＋空格", "Ctrl+Space"),
        ("Cmd-Option-k", "Alt+Meta+K"),
        ("Win+Page Up", "Meta+PageUp"),
        ("pause", "Pause"),
    ],
)
def test_a_shortcut_is_read_however_it_is_written(written, proper):
    assert str(Shortcut.read(written)) == proper


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("Ctrl+Shfit+F9", '"Shfit" is not a key'),
        ("Ctrl+Shift", "exactly one key"),
        ("Ctrl++", "exactly one key"),
        ("Ctrl+A+B", "exactly one key"),
        ("Shift+S", "in the way of typing"),
    ],
)
def test_a_malformed_shortcut_is_refused_with_its_cause(written, cause):
    with pytest.raises(ShortcutError) as refusal:
        Shortcut.read(written)
    assert cause in Wording(Language.ENGLISH).say(refusal.value.phrase)


def test_letters_and_digits_have_their_macos_codes():
    codes = {"A": 0, "V": 9, "B": 11, "6": 22, "9": 25, "0": 29, "P": 35, "K": 40, "N": 45, "M": 46}
    assert {name: Shortcut.read(f"Ctrl+{name}").key.mac for name in codes} == codes
