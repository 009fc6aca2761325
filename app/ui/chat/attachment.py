"""The picture that goes with the next message. It is decoded only off the loop."""

from __future__ import annotations

import asyncio
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent, QImage, QPixmap
from PySide6.QtWidgets import QFileDialog, QFrame, QLabel, QWidget

from app.core.watching.questions import open_picture
from app.core.watching.viewpoints import BlindError
from app.core.wording import Wording
from app.ui.controls import IconButton, Label, row, shortened
from app.ui.dialogs.chooser import Chooser
from app.ui.images import image_of
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone

_KINDS = ("png", "jpeg", "webp", "bmp", "gif", "tiff")
_SUFFIXES = tuple(f".{kind}" for kind in (*_KINDS, "jpg", "tif"))
_THUMBNAIL = 192  # px, enough for any screen's scale
_LONGEST_NAME = 32  # characters


def holds_picture(source: QMimeData) -> bool:
    """Not the picture that a spreadsheet offers beside the text of its cells."""
    if _picture_file(source) is not None:
        return True
    has_pixels = source.hasImage() or any(source.hasFormat(f"image/{kind}") for kind in _KINDS)
    return has_pixels and (source.hasUrls() or not source.hasText())


def _picture_file(source: QMimeData) -> Path | None:
    paths = (Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile())
    return next((path for path in paths if path.suffix.lower() in _SUFFIXES), None)


def _picture_in(source: QMimeData) -> Path | bytes | QImage:
    """Still encoded, wherever the system offers that."""
    if (path := _picture_file(source)) is not None:
        return path
    for kind in _KINDS:
        if source.hasFormat(f"image/{kind}"):
            return bytes(source.data(f"image/{kind}").data())
    return QImage(source.imageData() or QImage())


def _encoded(picture: Path | bytes | QImage) -> Path | bytes:
    if not isinstance(picture, QImage):
        return picture
    file = QBuffer()
    picture.save(file, "PNG")  # type: ignore[call-overload]  # the stub wants bytes, which Qt rejects
    return bytes(file.data().data())


def _prepare(picture: Path | bytes | QImage) -> tuple[Path | bytes, QImage]:
    """With its thumbnail. Raises BlindError."""
    encoded = _encoded(picture)
    return encoded, image_of(open_picture(encoded), _THUMBNAIL)


class Attachment(QObject):
    changed = Signal()
    refused = Signal(str)  # why
    dropped = Signal()

    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.picture: Path | bytes | QImage | None = None
        self.thumbnail: QImage | None = None  # none until the picture is known to be sound
        self._opening: asyncio.Future[tuple[Path | bytes, QImage]] | None = None
        self.chooser = Chooser(appearance, parent, QFileDialog.FileMode.ExistingFile)
        self.chooser.fileSelected.connect(lambda path: self._attach(Path(path)))

    @property
    def can_be_sent(self) -> bool:
        return isinstance(self.picture, Path | bytes)

    def choose(self) -> None:
        self.chooser.setWindowTitle(self._appearance.text("picture.attach"))
        patterns = " ".join(f"*{suffix}" for suffix in _SUFFIXES)
        self.chooser.setNameFilter(f"{self._appearance.text('picture.files')} ({patterns})")
        self.chooser.show()
        self.chooser.activateWindow()

    def paste(self, source: QMimeData) -> None:
        self._attach(_picture_in(source))

    def take(self) -> Path | bytes | None:
        picture = self.picture
        self.remove()
        return picture if isinstance(picture, Path | bytes) else None

    def remove(self) -> None:
        self._opening = None
        self._hold(None, None)

    def accept_drops_on(self, widget: QWidget) -> None:
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not holds_picture(event.mimeData()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager may delete the file
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self.paste(event.mimeData())
            self.dropped.emit()
        return True

    def _attach(self, picture: Path | bytes | QImage) -> None:
        self._opening = asyncio.get_running_loop().run_in_executor(None, _prepare, picture)
        self._opening.add_done_callback(self._finish)
        self._hold(picture, None)

    def _finish(self, opening: asyncio.Future[tuple[Path | bytes, QImage]]) -> None:
        error = opening.exception()
        if opening is not self._opening:
            return  # sent, removed or replaced meanwhile
        if isinstance(error, BlindError):
            self.remove()
            self.refused.emit(Wording(self._appearance.language).say(error.reason))
        else:
            self._hold(*opening.result())

    def _hold(self, picture: Path | bytes | QImage | None, thumbnail: QImage | None) -> None:
        self.picture, self.thumbnail = picture, thumbnail
        self.changed.emit()


class PictureChip(QFrame):
    """Hidden while nothing is attached. `height` is the thumbnail's, in px."""

    removed = Signal()

    def __init__(self, appearance: Appearance, attachment: Attachment, height: int) -> None:
        super().__init__()
        self.setObjectName("chip")
        self._attachment, self._height = attachment, height
        self.thumbnail = QLabel()
        self.name = Label(appearance, "picture.pasted", "chipText")
        self.name.setMinimumWidth(1)
        self.remove_button = IconButton(appearance, "picture.remove", "close", "small", tone=Tone.ACCENT)
        self.remove_button.clicked.connect(self.removed)
        self.remove_button.clicked.connect(attachment.remove)
        layout = row(self.thumbnail, self.name, self.remove_button, spacing=8, margins=(5, 3, 2, 3))
        layout.setStretchFactor(self.name, 1)
        self.setLayout(layout)
        self.hide()
        attachment.changed.connect(self._show)

    def _show(self) -> None:
        picture, image, scale = self._attachment.picture, self._attachment.thumbnail, self.devicePixelRatio()
        if image is None:
            self.thumbnail.clear()
            self.name.set_key("picture.opening")
        else:
            height, keeping = round(self._height * scale), Qt.AspectRatioMode.KeepAspectRatio
            small = image.scaled(2 * height, height, keeping, Qt.TransformationMode.SmoothTransformation)
            small.setDevicePixelRatio(scale)
            self.thumbnail.setPixmap(QPixmap.fromImage(small))
            name = shortened(picture.name, _LONGEST_NAME) if isinstance(picture, Path) else ""
            self.name.set_key("picture.named" if name else "picture.pasted", name=name)
        self.setVisible(picture is not None)
