"""The mail server and the web tokens that tasks may use. A secret is never shown again."""

from collections.abc import Callable
from functools import partial

from psos.app.ui.controls import Number
from psos.app.ui.desk import Desk
from psos.app.ui.dialogs import Form, closing
from psos.app.ui.tabs import Loaded, work_for
from psos.app.ui.widgets import Button, Label, clear, column, field, frame, led_by, row
from psos.core.governance.credentials import MAIL, Account

USUAL = Account(name=MAIL, host="", port=587)


class AccountSettings(Loaded[dict[str, Account]]):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._rulebook, self._rows = desk.host.rulebook, column(spacing=2)
        advice = Label(
            "For tasks that send mail or fetch pages. Passwords and tokens stay in the vault, "
            "and no model ever sees them.",
            "muted",
        )
        buttons = row(
            Button("Set the mail server", self._set_mail), Button("Add a web token", self._add_token), None
        )
        self.setLayout(column(advice, self.problem, self._rows, buttons))

    def load(self) -> dict[str, Account]:
        return self._rulebook.credentials.accounts()

    def present(self, found: dict[str, Account]) -> None:
        clear(self._rows)
        for name, account in found.items():
            what = f"Mail from {account.sender}" if name == MAIL else name
            how = f"{account.host}:{account.port}" if name == MAIL else "web token"
            remove = Button("Remove…", partial(self._remove, name), "quiet", name=f"Remove {name}")
            self._rows.addWidget(
                frame(led_by(Label(what), Label(how, "small", wrap=False), remove, spacing=14))
            )

    def _set_mail(self) -> None:
        old = (self.found or {}).get(MAIL, USUAL)
        sender, server, port = field("Your mail address"), field("Outgoing server (SMTP)"), Number("Port", 0)
        user, password = field("User name, if the server needs one"), field("Password", secret=True)
        for box, text in ((sender, old.sender), (server, old.host), (user, old.user)):
            box.setText(text)
        port.setGroupSeparatorShown(False)
        port.setFixedWidth(80)
        port.fill(old.port)

        def submit(form: Form) -> None:
            typed = sender.text(), server.text(), int(port.value()), user.text(), password.text()
            self._keep(form, partial(self._rulebook.add_mail_account, *typed))

        where = frame(led_by(server, Label("Port", "muted", wrap=False), port))
        Form(self, "Set the mail server", [sender, where, user, password], "Save", submit)

    def _add_token(self) -> None:
        host, token = field("Host, such as api.example.org"), field("Token", secret=True)

        def submit(form: Form) -> None:
            self._keep(form, partial(self._rulebook.add_web_account, host.text(), token.text()))

        Form(
            self,
            "Add a web token",
            [Label("It is sent to this host alone.", "muted"), host, token],
            "Save",
            submit,
        )

    def _keep(self, form: Form, work: Callable[[], object]) -> None:
        form.agree.setEnabled(False)
        work_for(self.desk, work, form.finish, form.complain)

    def _remove(self, name: str) -> None:
        what = "the mail server and its password" if name == MAIL else f"the token for {name}"
        remove = closing(lambda: self.desk.change(partial(self._rulebook.credentials.remove, name)))
        Form(self, "Remove this account?", [Label(f"This deletes {what}.")], "Remove", remove, danger=True)
