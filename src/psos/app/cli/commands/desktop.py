"""Commands for the window's place on the desktop. None needs the passphrase."""

from psos.app.cli.command import Call, Command, option
from psos.app.cli.opening import open_window
from psos.app.desktop import autostart, quick_key
from psos.app.desktop.bell import Wish, end_window
from psos.app.places import Places


def summon(places: Places, call: Call) -> int:
    return open_window(places, Wish(call.args.command), call.console, call.args.json)


def end(places: Places, call: Call) -> None:
    ended = end_window(places.home)
    call.result({"quit": ended}, "The window has quit." if ended else "No window is open.")


def start_at_login(places: Places, call: Call) -> None:
    if call.args.state:
        autostart.turn(places, call.args.state == "on")
    on = autostart.is_on()
    call.result(
        {"autostart": on, "entry": autostart.entry() if on else None},
        "It starts in the tray when you log in." if on else "It does not start when you log in.",
    )


def key(places: Places, call: Call) -> None:
    if (typed := call.args.key) is None:
        now = quick_key.standing(places.home)
    else:
        now = quick_key.choose(places.home, "" if typed == "off" else typed)
    works = f"{now.key} opens a quick question{'' if now.held else ' while the window runs'}."
    call.result(now, now.problem or (works if now.key else "No key opens a quick question."))


COMMANDS = (
    Command("quick", "open a quick question over whatever you are doing", alone=summon),
    Command(
        "quick-key",
        "show the key that opens a quick question, or choose one",
        (option("key", nargs="?", metavar="KEY", help="such as Ctrl+Alt+Space, or off"),),
        alone=key,
    ),
    Command("tray", "start in the tray, without showing the window", alone=summon),
    Command(
        "autostart",
        "start in the tray at login, or stop that",
        (option("state", nargs="?", choices=("on", "off")),),
        alone=start_at_login,
    ),
    Command("quit", "seal the vault and end the window", alone=end),
)
