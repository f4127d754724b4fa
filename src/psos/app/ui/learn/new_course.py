"""Asks what a course is to teach, and from what."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QRadioButton, QWidget

from psos.agents.learning.authoring.wish import Wish
from psos.app.ui.dialogs import file_kinds, pick_files
from psos.app.ui.learn.card_editor import captioned
from psos.app.ui.learn.chore import Chore
from psos.app.ui.learn.classroom import Classroom
from psos.app.ui.widgets import Button, Label, column, field, frame, led_by, row
from psos.core.learning.course import Course
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.counting import counted
from psos.text.terms import fold
from psos.vault.library.documents import Document
from psos.vault.library.readers.formats import SUFFIXES

TOPIC = (
    "The model writes the course from its name and aim alone. Nothing is checked against a source, "
    "so every item is marked as unverified."
)


class Shelf(QWidget):
    """The library's documents and files from disk, to be ticked."""

    def __init__(self, documents: list[Document]) -> None:
        super().__init__()
        self._sources: list[tuple[QListWidgetItem, Document | Path]] = []
        self._list, self._count, search = QListWidget(), Label(kind="small"), field("Find in your library")
        self._list.setAccessibleName("Documents")
        self._list.setProperty("kind", "checklist")
        self._list.setUniformItemSizes(True)
        self._list.setFixedHeight(160)
        browse = Button("Files from disk…", self._browse, picture="file-plus")
        self.setLayout(column(led_by(search, browse), self._list, self._count, spacing=6))
        for document in documents:
            self._offer(document, f"{document.name} ({document.domain})", self._list.count())
        self._list.itemChanged.connect(self._count_up)
        search.textChanged.connect(self._narrow)
        self._count_up()

    @property
    def ticked(self) -> list[Document | Path]:
        return [source for item, source in self._sources if item.checkState() is Qt.CheckState.Checked]

    def add(self, files: list[Path]) -> None:
        for file in files:
            self._offer(file, f"{file.name} (from disk)", 0).setCheckState(Qt.CheckState.Checked)
        self._list.scrollToTop()

    def _offer(self, source: Document | Path, words: str, at: int) -> QListWidgetItem:
        (item := QListWidgetItem(words)).setCheckState(Qt.CheckState.Unchecked)
        self._sources.append((item, source))
        self._list.insertItem(at, item)
        return item

    def _browse(self) -> None:
        pick_files(self, "Files for the course", self.add, file_kinds("Documents", SUFFIXES))

    def _narrow(self, typed: str) -> None:
        for item, _ in self._sources:
            item.setHidden(fold(typed.strip()) not in fold(item.text()))

    def _count_up(self) -> None:
        advice = "Tick the documents to learn from." if self._sources else "Your library is empty so far."
        self._count.say(f"{counted(count, 'document')} ticked." if (count := len(self.ticked)) else advice)


class NewCourse(Chore):
    def __init__(self, parent: QWidget, classroom: Classroom, wanted: str = "") -> None:
        name, aim, language = field("Name"), field("Aim"), field("Language")
        name.setPlaceholderText("Cell biology")
        aim.setText(wanted)
        aim.setPlaceholderText("Explain how a cell makes and uses energy")
        language.setPlaceholderText("Such as Spanish. Accents and endings then count.")
        documents, topic = QRadioButton("My documents"), QRadioButton("The topic alone")
        shelf, warning = (
            Shelf(classroom.desk.overview.documents),
            frame(column(Label(TOPIC), margin=12), "notice"),
        )
        warning.hide()
        documents.setChecked(True)
        topic.toggled.connect(warning.setVisible)
        topic.toggled.connect(shelf.setHidden)
        fields = (
            captioned("Name", name),
            captioned("What do you want to be able to do?", aim),
            captioned("Learn from", frame(column(row(documents, topic, None, spacing=20), shelf, warning))),
            captioned("Language, if you are learning one", language),
        )
        super().__init__(parent, classroom.desk, "New course", fields, "Create", lambda: self._create())
        self._classroom, self.shelf, self._topic, self._fields = (
            classroom,
            shelf,
            topic,
            (name, aim, language),
        )
        name.setFocus()

    def _create(self) -> None:
        wish = Wish(*(typed.text() for typed in self._fields))
        sources = [] if self._topic.isChecked() else self.shelf.ticked
        files = [source for source in sources if isinstance(source, Path)]
        classroom, curriculum = self._classroom, self._classroom.school.curriculum

        def create(watch: Watch) -> Course:
            classroom.desk.host.courses.free_name(wish.name)  # before any file is read
            held = (source for source in sources if isinstance(source, Document))
            documents = {
                document.id: document for document in (*held, *curriculum.documents_at(files, watch))
            }
            if sources and not documents:
                raise PsosError("None of those files could be read.")
            return curriculum.create(wish, list(documents.values()), watch)

        def created(course: Course) -> None:
            classroom.course_wanted.emit(course.id, "")
            classroom.preparing.resume()
            if files:
                classroom.documents_added.emit()

        if sources or self._topic.isChecked():
            self.work("Laying out the course", create, created)
        else:
            self.complain("Tick a document, add a file, or choose the topic alone.")
