"""The language and theme in force."""

from __future__ import annotations

from PySide6.QtCore import QDir, QLibraryInfo, QLocale, QObject, QSettings, Qt, QTimer, QTranslator, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QWidget

from app.core.wording import Wording
from app.storage import paths
from app.ui.look import icons
from app.ui.look.fonts import interface_font, warm_up_fonts
from app.ui.look.palette import DARK, LIGHT, Palette, Tone, qt_palette, style_sheet
from app.ui.look.restyling import Restyler
from robot.phrase import Language

SYSTEM = "system"
_BREATH_MS = 60  # between the parts of a change, for several short stalls rather than one long one
_SCHEMES = {SYSTEM: Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def prepare_application() -> None:
    """Set what holds for every window, and load what would be slow to load later."""
    QApplication.setStyle("Fusion")
    QApplication.setFont(interface_font())
    QApplication.setWindowIcon(icons.application_icon())
    QDir.setSearchPaths("icons", [str(icons.FOLDER)])
    # The file chooser saves its own state, which belongs with Deskhand's data.
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(paths.data_folder()))
    warm_up_fonts()


def _system_language() -> Language:
    preferred = QLocale.system().uiLanguages()
    return Language.CHINESE if preferred and preferred[0].startswith("zh") else Language.ENGLISH


class Appearance(QObject):
    """Widgets take their words and colours from here, and take them again when it signals a change."""

    language_changed = Signal()
    theme_changed = Signal()

    def __init__(self, language: str = SYSTEM, theme: str = SYSTEM) -> None:
        super().__init__()
        self.language = Language.ENGLISH
        self.palette: Palette = LIGHT
        self._theme, self._wanted_language = SYSTEM, self.language
        self._is_held = False
        self._windows: list[QWidget] = []
        self._restylers: list[Restyler] = []
        # Qt's own words, in context menus and the file chooser.
        self._qt_chinese = QTranslator(self)
        self._qt_chinese.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        QApplication.setPalette(qt_palette(self.palette))
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self.choose(language, theme)

    @property
    def is_dark(self) -> bool:
        return self.palette is DARK

    def choose(self, language: str, theme: str) -> None:
        """Take the settings' values: a language code, "light" or "dark", or "system" for either."""
        self._wanted_language = _system_language() if language == SYSTEM else Language(language)
        self._follow_language()
        if theme != self._theme:
            self._theme = theme
            QApplication.styleHints().setColorScheme(_SCHEMES[theme])  # for the title bar
        self._follow_theme()

    def hold_changes(self, is_held: bool) -> None:
        """Put changes off. On a busy machine, either kind can take long enough to halt the arm."""
        self._is_held = is_held
        if not is_held:
            QTimer.singleShot(0, self, self._follow_language)
            QTimer.singleShot(0, self, self._follow_theme)

    def dress(self, window: QWidget) -> None:
        """Keep a top-level window and its dialogs in the theme. Faster than styling the application."""
        self._windows.append(window)
        window.setStyleSheet(style_sheet(self.palette))

    def dress_large(self, window: QWidget) -> None:
        """The same for one with too many widgets to restyle at once."""
        self._restylers.append(Restyler(window, self.palette))

    def text(self, key: str, /, **values: object) -> str:
        """The words for a key of the `ui` table."""
        return Wording(self.language).text(f"ui.{key}", **values)

    def icon(self, name: str, tone: Tone = Tone.MUTED, size: int = 18, gap: int = 0) -> QIcon:
        return icons.tinted_icon(name, self.palette.color_of(tone), size, gap)

    def _follow_language(self) -> None:
        if self._wanted_language is self.language or self._is_held:
            return
        self.language = self._wanted_language
        self.language_changed.emit()
        if self._windows:
            QTimer.singleShot(_BREATH_MS, self, self._translate_qt)  # every widget is told
        else:
            self._translate_qt()

    def _translate_qt(self) -> None:
        if self.language is Language.CHINESE:
            QApplication.installTranslator(self._qt_chinese)
        else:
            QApplication.removeTranslator(self._qt_chinese)

    def _follow_theme(self) -> None:
        scheme = QApplication.styleHints().colorScheme() if self._theme == SYSTEM else _SCHEMES[self._theme]
        palette = DARK if scheme is Qt.ColorScheme.Dark else LIGHT
        if palette is self.palette or self._is_held:
            return
        self.palette = palette
        QApplication.setPalette(qt_palette(palette))
        for window in self._windows:
            window.setStyleSheet("")  # replacing a sheet takes longer than removing it and setting another
            window.setStyleSheet(style_sheet(palette))
        for restyler in self._restylers:
            restyler.restyle(palette)
        QTimer.singleShot(_BREATH_MS, self, self.theme_changed.emit)
