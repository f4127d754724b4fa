"""Small dialogs. None of them blocks, so that locking can close them all."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QMenu, QPlainTextEdit, QToolButton, QWidget

from psos.app.ui.widgets import Button, Label, column, field, icon, row
from psos.text.counting import capped

LISTED = 500
ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class Form(QDialog):
    """Calls `submit` when the owner agrees. That closes the form with `finish`, or shows a problem in it."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        parts: Sequence[QWidget],
        verb: str,
        submit: Callable[["Form"], object] = QDialog.accept,
        danger: bool = False,
        cancellable: bool = True,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self._problem = Label(kind="error")
        self.agree = Button(verb, lambda: submit(self), "danger" if danger else "primary")
        cancel = Button("Cancel", self.reject)
        (cancel if danger else self.agree).setDefault(True)
        buttons = row(None, *([cancel] if cancellable else []), self.agree)
        self.setLayout(column(Label(title, "heading"), *parts, self._problem, buttons, spacing=14, margin=22))
        self.fit()
        self.open()

    def fit(self) -> None:
        width = max(self.minimumWidth(), self.sizeHint().width())
        self.resize(width, self.heightForWidth(width))  # Qt would take the height of a narrower form

    def complain(self, problem: str) -> None:
        if shiboken6.isValid(self):  # it may have been closed while its work ran
            self._problem.say(problem)
            self.agree.setEnabled(True)

    def finish(self) -> None:
        if shiboken6.isValid(self):
            self.accept()


def closing(then: Callable[[], object]) -> Callable[[Form], None]:
    def submit(form: Form) -> None:
        then()
        form.accept()

    return submit


def close_popups(window: QWidget) -> None:
    for popup in (*window.findChildren(QDialog), *window.findChildren(QMenu)):
        popup.close()


def listing(lines: Sequence[str]) -> QPlainTextEdit:
    view = QPlainTextEdit("\n".join(capped(lines, LISTED)), readOnly=True, tabChangesFocus=True)
    view.setAccessibleName("Details")
    view.setFixedHeight(min(300, 24 + view.fontMetrics().lineSpacing() * (view.blockCount() + 1)))
    return view


def ask_text(
    parent: QWidget, title: str, verb: str, then: Callable[[str], object], current: str = ""
) -> Form:
    typed: QLineEdit = field("Name")
    typed.setText(current)
    typed.selectAll()
    return Form(parent, title, [typed], verb, closing(lambda: then(typed.text())))


def file_kinds(name: str, suffixes: Iterable[str]) -> str:
    """A file dialog's filter, which also offers all files."""
    return f"{name} ({' '.join(f'*{suffix}' for suffix in sorted(suffixes))});;All files (*)"


def pick_files(parent: QWidget, title: str, then: Callable[[list[Path]], object], kinds: str = "") -> None:
    _picker(parent, title, QFileDialog.FileMode.ExistingFiles, then, kinds).open()


def pick_file(parent: QWidget, title: str, then: Callable[[Path], object], kinds: str = "") -> None:
    _picker(parent, title, QFileDialog.FileMode.ExistingFile, lambda paths: then(paths[0]), kinds).open()


def pick_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _picker(parent, title, QFileDialog.FileMode.Directory, lambda paths: then(paths[0]), "").open()


def pick_target(
    parent: QWidget, title: str, then: Callable[[Path], object], name: str, kinds: str = "", suffix: str = ""
) -> None:
    """A file to write, once the owner has agreed to replace any. `suffix` ends a name that has none."""
    dialog = _picker(parent, title, QFileDialog.FileMode.AnyFile, lambda paths: then(paths[0]), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def _picker(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object], kinds: str
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(Path.home()), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    for button in dialog.findChildren(QToolButton):  # of Qt's own dialog, whose arrows are always black
        if arrow := ARROWS.get(button.objectName()):
            button.setIcon(icon(arrow))
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    return dialog
