"""Commands that bring a history in from another assistant."""

from pathlib import Path

from psos.app.cli.command import DONE, FAILED, Call, Command, option, real_path
from psos.app.host import Host
from psos.vault.vault import DEFAULT_DOMAIN


def chatgpt(host: Host, call: Call) -> int:
    outcome = host.chat_import.chatgpt(Path(call.args.file), call.watch, call.args.domain)
    for failure in outcome.failed:
        call.console.err(str(failure))
    later = " They are found by their words now, and by meaning after `psos library resume`."
    call.result(outcome, str(outcome) + later * bool(outcome.messages))
    return FAILED if outcome.failed else DONE


COMMANDS = (
    Command(
        "import chatgpt",
        "bring in the conversations of a ChatGPT export; those that are here already are not doubled",
        (
            option("file", type=real_path, metavar="FILE.zip"),
            option(
                "--domain", default=DEFAULT_DOMAIN, help=f"where to keep them (default: {DEFAULT_DOMAIN})"
            ),
        ),
        chatgpt,
    ),
)
