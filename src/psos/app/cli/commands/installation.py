"""Commands that fit this installation into the desktop and the shell."""

from argparse import Action, ArgumentParser
from collections.abc import Iterator

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.desktop import entries
from psos.app.places import Places


def add(places: Places, call: Call) -> None:
    call.result({"written": entries.install(places)}, "It is in your application menu.")


def remove(places: Places, call: Call) -> None:
    call.result({"removed": entries.remove()}, "It is not in your application menu any more.")


def show(places: Places, call: Call) -> None:
    entry = entries.menu_entry() if entries.is_installed() else None
    call.result(
        {"entry": entry}, str(entry or "It is not in your application menu. `psos menu add` puts it there.")
    )


def completion(places: Places, call: Call) -> None:
    import shtab

    from psos.app.cli.dispatch import parser  # which is made from these commands

    root = parser()
    for argument in _arguments(root):
        if argument.type is real_path:
            vars(argument)["complete"] = (
                shtab.DIRECTORY if argument.metavar in ("DIR", "FOLDER") else shtab.FILE
            )
        argument.metavar = None  # shtab puts it into zsh's script as it is, quotation marks and all
    script = shtab.complete(root, call.args.shell)
    call.result({"shell": call.args.shell, "script": script}, script)


def _arguments(parser: ArgumentParser) -> Iterator[Action]:
    for argument in parser._actions:
        yield argument
        for command in argument.choices.values() if isinstance(argument.choices, dict) else ():
            if isinstance(command, ArgumentParser):
                yield from _arguments(command)


COMMANDS = (
    Command("menu add", "put psos and its icon in the desktop's application menu", alone=add),
    Command("menu remove", "take psos out of the application menu", alone=remove),
    Command("menu show", "say whether psos is in the application menu", alone=show),
    Command(
        "completion",
        "print a script that has a shell complete these commands",
        (option("shell", choices=("bash", "zsh")),),
        alone=completion,
    ),
)
