"""Forms for adding a server, and for reading and pinning one of its tools."""

from functools import partial

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from psos.app.servers import command_or_address
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form
from psos.app.ui.tabs import work_for
from psos.app.ui.tasks.approval import DiffColours
from psos.app.ui.widgets import Label, field
from psos.core.servers.server import Server, Standing
from psos.progress import Watch


def add_server(parent: QWidget, desk: Desk) -> None:
    name, where = field("A short name, such as notes"), field("Its command, or its web address")
    token = field("Token, if the address needs one", secret=True)
    advice = Label(
        "A command, such as python /path/server.py, runs in the sandbox: it has no network, and sees only "
        "its own code and a copy of a task's folder. No agent gets a tool until you tick it.",
        "muted",
    )

    def submit(form: Form) -> None:
        typed_name, typed_where, typed_token = name.text(), where.text(), token.text()

        def add(watch: Watch) -> Server:
            return desk.host.servers.add(typed_name, watch, *command_or_address([typed_where]), typed_token)

        def added(server: Server) -> None:
            form.finish()
            desk.refresh()

        form.complain("")
        form.agree.setEnabled(False)
        form.rejected.connect(desk.background.run(add, added, form.complain).cancel)

    Form(parent, "Add a server", [advice, name, where, token], "Add", submit).resize(520, 330)


def show_tool(parent: QWidget, desk: Desk, server: Server, name: str) -> None:
    """All of it, however long: what is left out could not be judged."""
    standing, title = server.standing(name), server.full_name(name)
    is_offered = standing in (Standing.NEW, Standing.CHANGED)
    lines = server.difference(name) if is_offered else server.pinned[name].lines
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setPlainText("\n".join(lines))
    view.setProperty("kind", "exact")
    view.setAccessibleName("What the server says of this tool")
    view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    view.setMinimumHeight(340)
    caution = "These are the server's own words. Nothing checks that the tool does what they say."
    if not is_offered:
        Form(parent, title, [Label(caution, "muted"), view], "Close", cancellable=False)
        return
    DiffColours(view.document())
    pin = partial(desk.host.servers.pin, server.name, name, server.offered[name].digest)
    parts = [Label(f"{caution} + marks what is new, and - what is gone.", "muted"), view]
    Form(
        parent,
        f"{standing.capitalize()}: {title}",
        parts,
        "Pin it",
        lambda f: work_for(desk, pin, f.finish, f.complain),
    )
