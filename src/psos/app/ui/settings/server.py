"""A model on a server of the owner's own. Its key is never shown again."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox

from psos.app.model_server import standing
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import Loaded
from psos.app.ui.widgets import Button, Label, column, field, frame, row
from psos.core.inference.remote.server import ModelServer
from psos.progress import Watch

Found = tuple[ModelServer | None, list[str]]  # and the domains that may use it


class ServerSettings(Loaded[Found]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._setup = desk.host.models.server
        advice = Label(
            "If you have a bigger machine with llama-server, Ollama or vLLM, its model can write for you. "
            "It sees only the domains that your constitution allows for it.",
            "muted",
        )
        self._name, self._standing = Label(selectable=True), Label(kind="small")
        self._use = QCheckBox("Use this server")
        self._use.clicked.connect(lambda on: desk.change(partial(self._setup.turn, on)))
        self._set = Button("Set up a server…", self._ask)
        self._more = frame(row(Button("Test again…", self._test), Button("Remove server…", self._remove)))
        self._use.hide()
        self._more.hide()
        buttons = row(self._set, self._more, None)
        self.setLayout(column(advice, self.problem, self._name, self._standing, self._use, buttons))

    def load(self) -> Found:
        return self._setup.current(), self._setup.domains()

    def present(self, found: Found) -> None:
        server, domains = found
        self._name.say(f"{server.model} at {server.address}" if server else "")
        self._standing.say("\n".join(standing(server, domains)) if server else "")
        self._set.setText("Change server…" if server else "Set up a server…")
        self._set.setAccessibleName(self._set.text())
        self._use.setChecked(bool(server and server.is_on))
        self._use.setVisible(bool(server))
        self._more.setVisible(bool(server))

    def _ask(self) -> None:
        address, model = field("Address, such as https://models.example.org/v1"), field("The model's name")
        key, progress = field("Key, if the server needs one", secret=True), Label(kind="small")
        trusted = QCheckBox("Allow plain http to a private address: I trust that network")
        if self.found and (old := self.found[0]):
            address.setText(old.address)
            model.setText(old.model)

        def submit(form: Form) -> None:
            typed = address.text(), model.text(), key.text()
            self._try(form, progress, partial(self._setup.set, *typed, is_private=trusted.isChecked()))

        Form(self, "Set up your server", [address, model, key, trusted, progress], "Test and save", submit)

    def _test(self) -> None:
        parts = [Label("It is asked six made-up questions.", "muted"), progress := Label(kind="small")]
        Form(
            self, "Test your server", parts, "Test", lambda form: self._try(form, progress, self._setup.test)
        )

    def _try(self, form: Form, progress: Label, work: Callable[[Watch], object]) -> None:
        def report(text: object) -> None:
            if not watch.cancelled:
                progress.say(str(text))

        def passed(_: object) -> None:
            form.finish()
            self.desk.refresh()

        def failed(problem: str) -> None:
            report("")
            form.complain(problem)

        form.agree.setEnabled(False)
        watch = self.desk.background.run(work, passed, failed, report)
        form.finished.connect(lambda _: watch.cancel())

    def _remove(self) -> None:
        remove = closing(lambda: self.desk.change(self._setup.remove))
        what = Label("This deletes its address and its key. Your chats stay.")
        Form(self, "Remove your server?", [what], "Remove", remove, danger=True)
