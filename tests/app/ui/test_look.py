import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from app.core.events import Activity, Progress
from app.core.wording import catalogue
from app.ui.controls import Button, column, framed
from app.ui.look import icons
from app.ui.look.palette import DARK, LIGHT
from app.ui.look.restyling import Restyler
from robot.phrase import Language
from robot.world.scene import preset_names


def luminance(color):
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in QColor(color).getRgbF()[:3]
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_aa_asks_for(palette):
    pairs = [
        (ink, paper) for ink in ("text", "muted") for paper in ("canvas", "surface", "inset", "warning_soft")
    ]
    pairs += [(tone, f"{tone}_soft") for tone in ("accent", "success", "warning", "danger")]
    pairs += [("on_accent", "accent"), ("on_stop", "stop"), ("on_real", "real")]
    for pair in pairs:
        darker, lighter = sorted(luminance(getattr(palette, name)) for name in pair)
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def test_every_state_has_words_and_every_step_an_icon(application):
    keys = [f"ui.activity.{each}" for each in Activity] + [f"ui.progress.{each}" for each in Progress]
    keys += [f"ui.scenes.{name}" for name in preset_names()]
    for language in Language:
        assert set(keys) <= set(catalogue(language))
    for progress in Progress:
        assert QSvgRenderer(str(icons.FOLDER / f"step-{progress}.svg")).isValid()


def test_a_large_window_changes_theme_as_a_small_one_does(qtbot, appearance):
    def build(dress):
        window = QWidget(objectName="window")
        qtbot.addWidget(window)
        dress(window)
        names = ("", "primary", "icon", "stop", "tab", "safe")
        buttons = [QPushButton("Text", objectName=name) for name in names]
        buttons[1].setEnabled(False)
        window.later = framed(
            column(QLabel("Hint", objectName="hint"), QLineEdit(objectName="field")), "card"
        )
        window.setLayout(column(*buttons, window.later))
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.show()
        return window

    def picture(window):
        window.later.show()
        window.layout().activate()
        image = window.grab().toImage()
        window.later.hide()
        return image

    large, small = build(appearance.dress_large), build(appearance.dress)
    pictures = [picture(large)]
    for theme in ("dark", "light"):
        appearance.choose("en", theme)
        qtbot.waitUntil(lambda: large.findChild(Restyler).is_done)
        pictures.append(picture(large))
        assert pictures[-1] == picture(small)
    assert pictures[0] == pictures[2] != pictures[1]


def test_a_button_that_was_hidden_comes_back_with_its_icon_in_the_new_theme(qtbot, appearance, shown):
    button = shown(Button(appearance, "chat.copy", icon="copy"))
    light = button.icon().pixmap(18).toImage()
    button.hide()
    with qtbot.waitSignal(appearance.theme_changed):
        appearance.choose("en", "dark")
    button.show()
    fresh = Button(appearance, "chat.copy", icon="copy")
    assert button.icon().pixmap(18).toImage() == fresh.icon().pixmap(18).toImage() != light
