"""The same sentences on every preset: what should come of each, and what does."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QHeaderView,
    QProgressBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from app.evaluation.matrix import Cell, Matrix
from app.ui.controls import STRETCH, Button, Label, PlainLabel, column, framed, plain_tip, row
from app.ui.fields import scrolling
from app.ui.look.appearance import Appearance
from app.ui.look.palette import Tone
from robot.evaluation.judge import Grade

_SIZE = QSize(1180, 660)  # px, or as much of it as the screen has room for
_HEADER_HEIGHT = 60  # of the main window, where Stop is
_SENTENCE_WIDTH = 250
_LOOKS = {
    Grade.RIGHT: ("step-done", Tone.SUCCESS),
    Grade.MISSED: ("step-waiting", Tone.WARNING),
    Grade.WRONG: ("step-failed", Tone.DANGER),
}

Place = tuple[str, str]  # a sentence and a scene


class MatrixDialog(QDialog):
    """A run goes on while this is closed."""

    def __init__(self, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._appearance, self._window = appearance, parent
        self.matrix = Matrix((), (), ())
        self.cells: dict[Place, Cell] = {}
        self._expected: dict[Place, str] = {}
        self.table = self._make_table()
        self.summary = Label(appearance, "matrix.hint", "muted", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self.run_button = Button(appearance, "matrix.run", "primary", icon="play", tone=Tone.ON_ACCENT)
        self.cancel_button = Button(appearance, "matrix.cancel")
        self.cancel_button.setEnabled(False)
        self._case = PlainLabel(style="strong", wrap=True)
        self.details = PlainLabel(wrap=True)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._lay_out()
        self._refresh()
        appearance.language_changed.connect(self._refresh_if_seen)
        appearance.theme_changed.connect(self._refresh_if_seen)

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._expected = {(case.sentence, case.scene): case.expected for case in matrix.cases}
        self.table.setRowCount(len(matrix.sentences))
        self.table.setColumnCount(len(matrix.scenes) + 1)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(0, _SENTENCE_WIDTH)
        self._bar.setMaximum(len(matrix.cases))
        self._refresh()
        self.table.setCurrentCell(0, 1)

    def show_running(self, is_running: bool) -> None:
        self.run_button.setEnabled(not is_running)
        self.cancel_button.setEnabled(is_running)
        if is_running:
            self.cells.clear()
            self._refresh()
        is_whole = len(self.cells) == len(self.matrix.cases)
        self._sum_up("running" if is_running else "ended" if is_whole else "cancelled")

    def show_cell(self, cell: Cell) -> None:
        self.cells[cell.sentence, cell.scene] = cell
        self._fill(cell.sentence, cell.scene)
        self._sum_up("running")
        self._explain()

    def show_problem(self, cause: str) -> None:
        self.summary.set_key("matrix.problem", cause=cause)

    def place(self) -> None:
        """Below the header, where it does not hide Stop."""
        window, room = self._window.geometry(), self._window.screen().availableGeometry()
        top = max(window.top(), room.top()) + _HEADER_HEIGHT
        self.resize(_SIZE.boundedTo(QSize(room.width() - 24, room.bottom() - top - 36)))
        x = window.center().x() - self.width() // 2
        self.move(min(max(x, room.left()), room.right() - self.width()), top)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        super().showEvent(event)

    def _make_table(self) -> QTableWidget:
        table = QTableWidget()
        table.setObjectName("grid")
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setCornerButtonEnabled(False)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 4)
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionsClickable(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        table.currentCellChanged.connect(self._explain)
        return table

    def _lay_out(self) -> None:
        words = column(Label(self._appearance, "matrix.title", "heading"), self.summary, spacing=0)
        details = scrolling(column(self._case, self.details, STRETCH, spacing=2, margins=(12, 8, 12, 8)))
        details.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        details.setFixedHeight(5 * self.fontMetrics().height())
        self._details_area = details
        heading = row(words, self.cancel_button, self.run_button)
        parts = (heading, self._bar, self.table, framed(row(details), "well"))
        layout = column(*parts, spacing=10, margins=(18, 12, 18, 16))
        layout.setStretchFactor(self.table, 1)
        self.setLayout(layout)

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        text = self._appearance.text
        self.setWindowTitle(text("matrix.title"))
        self.table.setAccessibleName(text("matrix.title"))
        self._bar.setAccessibleName(text("matrix.progress"))
        self._details_area.setAccessibleName(text("matrix.details"))
        scenes = [text(f"scenes.{scene}") for scene in self.matrix.scenes]
        self.table.setHorizontalHeaderLabels([text("matrix.sentence"), *scenes])
        for index, sentence in enumerate(self.matrix.sentences):
            item = QTableWidgetItem(sentence)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setToolTip(plain_tip(sentence))
            self.table.setItem(index, 0, item)
        for place in self._expected:
            self._fill(*place)
        self._explain()

    def _fill(self, sentence: str, scene: str) -> None:
        """A cell shows what is expected until it has run, then what happened, and both if they differ."""
        appearance, cell = self._appearance, self.cells.get((sentence, scene))
        expected = appearance.text(f"status.{self._expected[sentence, scene]}")
        if cell is None:
            item = QTableWidgetItem(appearance.icon("step-pending"), expected)
            item.setForeground(QColor(appearance.palette.muted))
        else:
            icon, tone = _LOOKS[cell.grade]
            words = appearance.text(f"status.{cell.status}")
            if cell.status is not cell.expected:
                words = appearance.text("matrix.instead", actual=words, expected=expected)
            item = QTableWidgetItem(appearance.icon(icon, tone), words)
            item.setBackground(QColor(getattr(appearance.palette, f"{tone}_soft")))
        account = self._account(sentence, scene)
        item.setToolTip(plain_tip(account))
        item.setData(Qt.ItemDataRole.AccessibleTextRole, account)
        self.table.setItem(self.matrix.sentences.index(sentence), self.matrix.scenes.index(scene) + 1, item)

    def _account(self, sentence: str, scene: str) -> str:
        text, cell = self._appearance.text, self.cells.get((sentence, scene))
        expected = text(f"status.{self._expected[sentence, scene]}")
        if cell is None:
            return text("matrix.not_run", expected=expected)
        outcome = text(
            f"matrix.{cell.grade}", expected=expected, actual=text(f"status.{cell.status}"), why=cell.why
        )
        return f"{outcome}\n{text('matrix.reply', reply=cell.reply)}"

    def _explain(self) -> None:
        row_index, column_index = self.table.currentRow(), self.table.currentColumn()
        if row_index < 0:
            return
        sentence, scene = self.matrix.sentences[row_index], self.matrix.scenes[max(column_index - 1, 0)]
        desk = self._appearance.text(f"scenes.{scene}")
        self._case.setText(self._appearance.text("matrix.case", desk=desk, sentence=sentence))
        self.details.setText(self._account(sentence, scene) if (sentence, scene) in self._expected else "")

    def _sum_up(self, state: str) -> None:
        right = sum(cell.grade is Grade.RIGHT for cell in self.cells.values())
        run, total = len(self.cells), len(self.matrix.cases)
        self.summary.set_key(f"matrix.{state}", right=right, run=run, total=total)
        self._bar.setValue(run)
