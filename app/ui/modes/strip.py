"""What is beside the ball once it has opened: the state, the ways to other modes, and an input."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.ui.arm.banner import ArmBanner
from app.ui.chat.attachment import Attachment, PictureChip
from app.ui.chat.composer import MessageField
from app.ui.controls import STRETCH, IconButton, Label, column, framed, restyle, row
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from app.ui.voice.controls import TalkButton, TalkStatus
from scheduler.conditions import WindowMode

_INPUT_HEIGHT = 40  # px
_THUMBNAIL_HEIGHT = 22  # px
_NEARLY_ALL = 1000  # of the free room, against a stretch of 1


class Strip(QWidget):
    mode_wanted = Signal(object)  # a WindowMode

    def __init__(self, appearance: Appearance, attachment: Attachment, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self._other_mode = WindowMode.FULL
        self.state = Label(appearance, "modes.mood.idle", "strong")
        self.state.setMinimumWidth(1)
        self.arm_banner = ArmBanner(appearance)
        self.hint = Label(appearance, "modes.hint", "hint", wrap=True)

        self.pin_button = IconButton(appearance, "modes.pin", "pin", "small")
        self.pin_button.setCheckable(True)
        self.pin_button.toggled.connect(self._show_pinned)
        self.chat_button = IconButton(appearance, "modes.show_chat", "chat", "small")
        self.chat_button.clicked.connect(lambda: self.mode_wanted.emit(self._other_mode))
        self.classic_button = IconButton(appearance, "modes.open_classic", "window", "small")
        self.classic_button.clicked.connect(lambda: self.mode_wanted.emit(WindowMode.CLASSIC))
        self.collapse_button = IconButton(appearance, "modes.shrink", "close", "small")
        self.collapse_button.clicked.connect(lambda: self.mode_wanted.emit(WindowMode.BALL))

        self.picture_chip = PictureChip(appearance, attachment, _THUMBNAIL_HEIGHT)
        self.picture_chip.name.hide()
        self.attach_button = IconButton(appearance, "picture.attach", "picture", "small")
        self.attach_button.clicked.connect(attachment.choose)
        self.field = MessageField(attachment)
        self.picture_chip.removed.connect(self.field.setFocus)
        self.field.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # It scrolls instead of growing. This runs after the field's own answer to the same signal.
        self.field.document().documentLayout().documentSizeChanged.connect(self._keep_to_one_line)
        self._one_line = self.field.maximumHeight()
        self.send_button = IconButton(appearance, "chat.send", "send", "send", tone=Tone.ON_ACCENT)
        self.send_button.clicked.connect(self.field.submit)
        self.talk_button, self.talk_status = TalkButton(appearance, "small"), TalkStatus(appearance)
        buttons = (self.attach_button, self.talk_button, self.send_button)
        inputs = row(self.picture_chip, self.field, *buttons, spacing=4)
        inputs.setContentsMargins(8, 0, 5, 0)
        inputs.setAlignment(self.picture_chip, Qt.AlignmentFlag.AlignVCenter)
        self._input = framed(inputs, "composer")
        self._input.setFixedHeight(_INPUT_HEIGHT)
        self.field.focus_changed.connect(lambda has_focus: restyle(self._input, "focused", has_focus))
        self.field.textChanged.connect(self._offer_sending)
        attachment.changed.connect(self._offer_sending)

        tools = (self.pin_button, self.chat_button, self.classic_button, self.collapse_button)
        heading = row(4, self.state, STRETCH, *tools, spacing=4)
        self.hint.setContentsMargins(4, 0, 0, 0)
        self._talk_seat = framed(row(self.talk_status))
        footer = row(self.arm_banner, self._talk_seat, STRETCH, spacing=2)
        footer.setStretchFactor(self._talk_seat, _NEARLY_ALL)
        parts = (heading, self._input, self.hint, footer)
        self.setLayout(column(STRETCH, *parts, STRETCH, spacing=3))
        self._offer_sending()
        self._translate()
        appearance.language_changed.connect(self._translate)

    def show_mode(self, mode: WindowMode, *, is_ball_left: bool) -> None:
        is_compact = mode is WindowMode.COMPACT
        self._other_mode = WindowMode.FULL if is_compact else WindowMode.COMPACT
        self.chat_button.set_key("modes.show_chat" if is_compact else "modes.hide_chat")
        self.chat_button.set_icon("chat" if is_compact else "input")
        self._input.setVisible(is_compact)
        self.hint.setVisible(not is_compact)
        self._talk_seat.setVisible(is_compact)  # the chat has its own
        self.setContentsMargins(*((4, 0, 12, 0) if is_ball_left else (12, 0, 4, 0)))

    def _show_pinned(self, is_pinned: bool) -> None:
        self.pin_button.set_key("modes.unpin" if is_pinned else "modes.pin")
        self.pin_button.set_icon("pinned" if is_pinned else "pin")

    def _keep_to_one_line(self) -> None:
        self.field.setFixedHeight(self._one_line)

    def _offer_sending(self) -> None:
        self.send_button.setEnabled(self.field.can_be_sent)

    def _translate(self) -> None:
        self.field.setAccessibleName(self._appearance.text("chat.field"))
