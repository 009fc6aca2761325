"""The page of figures on how much each eye has done."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QGridLayout

from app.ui.controls import Button, Label, PlainLabel, framed, row
from app.ui.dialogs.chooser import Chooser
from app.ui.duties.parts import Line, section
from app.ui.look.appearance import Appearance
from app.ui.watching.page import Page
from scheduler.triggers import Eye
from vision.watching.metrics import Metrics

KEY = "watching.metrics"
_NO_FIGURE = "–"


def _figures(metrics: Metrics) -> dict[str, str]:
    def milliseconds(seconds: float | None) -> str:
        return _NO_FIGURE if seconds is None else f"{seconds * 1000:,.0f} ms"

    return {
        "checks": f"{metrics.checks:,}",
        "skipped": f"{metrics.skipped_share:.0%}" if metrics.checks else _NO_FIGURE,
        "analyses": f"{metrics.analyses:,}",
        "failures": f"{metrics.failures:,}",
        "firings": f"{metrics.firings.total():,}",
        "mean_latency": milliseconds(metrics.mean_latency),
        "last_latency": milliseconds(metrics.last_latency),
    }


class MetricsPage(Page):
    def __init__(self, appearance: Appearance) -> None:
        super().__init__(appearance, "metrics")
        names = list(_figures(Metrics()))
        self.figures = {eye: {name: PlainLabel(style="smallPrint") for name in names} for eye in Eye}
        self.copy_button = Button(appearance, f"{KEY}.copy", "compact", icon="copy")
        self.save_button = Button(appearance, f"{KEY}.save", "compact", icon="save")
        self.saver = Chooser(appearance, self, QFileDialog.FileMode.AnyFile)
        self.news = Line("smallPrint")

        table, right = QGridLayout(), Qt.AlignmentFlag.AlignRight
        table.setContentsMargins(10, 8, 10, 8)
        for line, name in enumerate(names, 1):
            table.addWidget(Label(appearance, f"{KEY}.{name}", "hint"), line, 0)
        for place, eye in enumerate(Eye, 1):
            table.addWidget(Label(appearance, f"watching.editor.sources.{eye}", "caption"), 0, place, right)
            for line, figure in enumerate(self.figures[eye].values(), 1):
                table.addWidget(figure, line, place, right)
        self._set_sections(
            framed(table, "well"),
            Label(appearance, f"{KEY}.hint", "hint", wrap=True),
            section(appearance, f"{KEY}.prometheus", row(self.copy_button, self.save_button), self.news),
        )

    def show_metrics(self, metrics: Mapping[Eye, Metrics]) -> None:
        for eye, labels in self.figures.items():
            for name, figure in _figures(metrics.get(eye, Metrics())).items():
                labels[name].setText(figure)
