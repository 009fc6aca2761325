"""Selectable text that is as tall as its content."""

from __future__ import annotations

import math

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QResizeEvent, QTextOption
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

from app.ui.chat.markdown import is_web_address
from app.ui.look.appearance import Appearance
from app.ui.look.fonts import code_font

_PROSE_STYLE = """
p, ul, ol, table {{ margin-top: 6px; margin-bottom: 6px; }}
h1, h2 {{ font-size: large; }}
h3, h4 {{ font-size: medium; }}
a {{ color: {palette.accent}; }}
code {{ font-family: "{code_family}"; background-color: {palette.inset}; }}
pre {{ white-space: pre-wrap; }}
blockquote {{ color: {palette.muted}; margin-left: 16px; }}
table {{ border-collapse: collapse; }}
th, td {{ border: 1px solid {palette.border}; padding: 4px 8px; }}
"""


class TextBlock(QTextBrowser):
    """Unlike a label, it can break a long address anywhere rather than clip it."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setOpenLinks(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(0)
        self.setPlainText(text)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def _fit_height(self) -> None:
        self.setFixedHeight(math.ceil(self.document().size().height()))


class ProseBlock(TextBlock):
    """Shows HTML made by `split_reply` or `draft_html`, and opens its links in the browser."""

    def __init__(self, appearance: Appearance, html: str) -> None:
        super().__init__()
        self._appearance = appearance
        self.document().setIndentWidth(22)
        self.show_html(html)
        appearance.theme_changed.connect(self._render)
        self.anchorClicked.connect(self._open)
        self.highlighted.connect(self._show_address)

    def show_html(self, html: str) -> None:
        self._html = html
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if "<a " in html else Qt.FocusPolicy.ClickFocus)
        self._render()

    def _render(self) -> None:
        style = _PROSE_STYLE.format(palette=self._appearance.palette, code_family=code_font().family())
        self.document().setDefaultStyleSheet(style)
        self.setHtml(self._html)

    def _show_address(self, url: QUrl) -> None:
        self.setToolTip(bytes(url.toEncoded().data()).decode())

    def _open(self, url: QUrl) -> None:
        if is_web_address(url.toString()):
            QDesktopServices.openUrl(url)
