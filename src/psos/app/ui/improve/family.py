"""Which variant came from which. Picking one shows what it changed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from psos.app.improving import wording
from psos.app.improving.changes import changes
from psos.app.improving.reports import RunReport
from psos.app.ui.improve.version_card import changes_view
from psos.app.ui.widgets import Label, clear, column
from psos.core.evaluation.run import Candidate

BEST = 40
ROWS = 10
COLUMNS = ("Variant", "Generation", "Fitness", "Predicted", "Gained")
ID = Qt.ItemDataRole.UserRole


class Family(QWidget):
    def __init__(self, report: RunReport) -> None:
        super().__init__()
        self._report, self._detail = report, column(spacing=6)
        self._shown = {candidate.id: candidate for candidate in report.best_with_forebears(BEST)}
        tree = QTreeWidget()
        tree.setIndentation(12)
        tree.setUniformRowHeights(True)
        tree.setAccessibleName("Family tree")
        tree.setHeaderLabels(COLUMNS)
        tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        tree.header().setStretchLastSection(False)
        tree.header().moveSection(0, len(COLUMNS) - 1)  # so that a deep tree never hides the figures
        tree.header().setSectionsMovable(False)
        items: dict[str, QTreeWidgetItem] = {}
        for candidate in self._shown.values():
            item = items[candidate.id] = QTreeWidgetItem(self._cells(candidate))
            item.setData(0, ID, candidate.id)
            items.get(next(iter(candidate.parents), ""), tree.invisibleRootItem()).addChild(item)
        tree.expandAll()
        tree.ensurePolished()
        tree.setFixedHeight(
            min(ROWS, len(items)) * tree.sizeHintForRow(0) + tree.header().sizeHint().height() + 12
        )
        tree.currentItemChanged.connect(self._show)
        is_whole = len(items) == len(report.kept)
        advice = "" if is_whole else f"The best {BEST} of {len(report.kept):,}, with their forebears. "
        advice += "Gains are in points, over the parent. Pick a variant to see what it changed."
        self.setLayout(column(Label(advice, "muted"), tree, self._detail))
        if finalist := items.get(report.run.finalist):
            tree.setCurrentItem(finalist, 1)

    def _cells(self, candidate: Candidate) -> list[str]:
        name = wording.made_by(candidate) + " (finalist)" * (candidate.id == self._report.run.finalist)
        gains = [
            f"{100 * gain:+.1f}" for gain in (candidate.predicted, candidate.gained) if candidate.parents
        ]
        return [name, str(candidate.generation), f"{candidate.fitness:.1%}", *gains]

    def _show(self, item: QTreeWidgetItem | None) -> None:
        clear(self._detail)
        if not item:
            return
        report, candidate = self._report, self._shown[item.data(0, ID)]
        parent = report.parent_of(candidate)
        if report.closed & {candidate.id, *candidate.parents}:
            self._detail.addWidget(changes_view(None))
            return
        if parent:
            self._detail.addWidget(changes_view(changes(parent.genome, candidate.genome, report.remit)))
        if candidate.description:
            self._detail.addWidget(Label(f"Of itself, after a check: {candidate.description}", "muted"))
