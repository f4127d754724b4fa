"""The list of documents."""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from psos.app.ui.widgets import icon, tooltip
from psos.vault.library.documents import Document
from psos.vault.library.papers import surnames

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
COLUMNS: dict[str, Callable[[Document], str]] = {
    "Name": lambda document: f"{document.name} (file deleted)" if document.deleted else document.name,
    "Domain": lambda document: document.domain,
    "Collections": lambda document: ", ".join(document.collections),
    "Date": lambda document: str(document.dated),
    "Title": lambda document: document.title if document.authors or document.year else "",
    "Authors": lambda document: (
        surnames(document.authors) if document.authors[1:] else "".join(document.authors)
    ),
    "Year": lambda document: str(document.year or ""),
}
COLLECTIONS = 2
OF_PAPERS = TITLE, AUTHORS, _ = range(4, 7)  # shown after the name, if there are any
AUTHORS_WIDTH = 150


class _Documents(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.documents: list[Document] = []
        self.icon = cache(icon)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.documents)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation is Qt.Orientation.Horizontal
        return list(COLUMNS)[section] if shown else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        document = self.documents[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return list(COLUMNS.values())[index.column()](document)
        if role == Qt.ItemDataRole.ToolTipRole:
            if index.column() in OF_PAPERS:
                return tooltip(" · ".join(filter(None, (document.title, ", ".join(document.authors)))))
            return tooltip(f"{', '.join(document.paths)} {document.warning}")
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 0:
            return self.icon("warning" if document.warning else "table" if document.columns else "file-text")
        return None


class DocumentTable(QTableView):
    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Documents")
        self._model = _Documents(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(36)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(0)  # by the rows in sight, and not by a thousand
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(TITLE, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(AUTHORS, QHeaderView.ResizeMode.Interactive)
        header.resizeSection(AUTHORS, AUTHORS_WIDTH)
        for place, column in enumerate(OF_PAPERS, 1):
            header.moveSection(column, place)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self.fill(self._model.documents))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.StyleChange and self.model():  # as from light to dark
            self._model.icon.cache_clear()

    def fill(self, documents: list[Document]) -> None:
        chosen, header = {document.id for document in self.selected()}, self.horizontalHeader()
        key = list(COLUMNS.values())[header.sortIndicatorSection()]
        backwards = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self._model.beginResetModel()
        self._model.documents = sorted(
            documents, key=lambda document: key(document).casefold(), reverse=backwards
        )
        self._model.endResetModel()
        has_papers = any(document.authors or document.year for document in documents)
        for column in OF_PAPERS:
            self.setColumnHidden(column, not has_papers)
        self.setColumnHidden(COLLECTIONS, not any(document.collections for document in documents))
        flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        for index, document in enumerate(self._model.documents):
            if document.id in chosen:
                self.selectionModel().select(self._model.index(index, 0), flags)

    def selected(self) -> list[Document]:
        return [self._model.documents[index.row()] for index in self.selectionModel().selectedRows()]
