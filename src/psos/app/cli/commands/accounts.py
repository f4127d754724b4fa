"""Commands for accounts. A secret is never printed, and never an argument, which other programs can read."""

from psos.app.cli.command import Call, Command, option
from psos.app.host import Host
from psos.core.governance.credentials import MAIL, Account

SECRET_FILE = "PSOS_SECRET_FILE"


def _as_text(account: Account) -> str:
    if account.name == MAIL:
        return f"{MAIL}  {account.sender}, through {account.host}:{account.port}"
    return f"{account.name}  a token"


def list_accounts(host: Host, call: Call) -> None:
    accounts = list(host.rulebook.credentials.accounts().values())
    call.result(accounts, "\n".join(map(_as_text, accounts)) or "No accounts.")


def mail(host: Host, call: Call) -> None:
    args = call.args
    password = call.console.secret("mail password", SECRET_FILE, False) if args.user else ""
    host.rulebook.add_mail_account(args.sender, args.server, args.port, args.user, password)
    list_accounts(host, call)


def web(host: Host, call: Call) -> None:
    host.rulebook.add_web_account(call.args.host, call.console.secret("token", SECRET_FILE, False))
    list_accounts(host, call)


def remove(host: Host, call: Call) -> None:
    host.rulebook.credentials.remove(call.args.name)
    call.result({"removed": call.args.name}, "Removed.")


COMMANDS = (
    Command(
        "account mail",
        f"set the server that sends your mail; its password is asked for, or read from ${SECRET_FILE}",
        (
            option("sender", metavar="ADDRESS", help="your own"),
            option("--server", required=True, metavar="HOST"),
            option("--port", type=int, default=587),
            option("--user", default="", help="the name to log in with, if the server needs one"),
        ),
        mail,
    ),
    Command(
        "account web",
        f"keep a token for a web host; it is asked for, or read from ${SECRET_FILE}",
        (option("host"),),
        web,
    ),
    Command("account list", "list the accounts, without their secrets", on_host=list_accounts),
    Command("account remove", "delete an account and its secret", (option("name"),), remove),
)
