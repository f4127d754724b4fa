"""Commands for the vault, its keys and its domains."""

from contextlib import closing

from psos.app.cli.command import Call, Command, option
from psos.app.host import Host, create_vault
from psos.app.places import Places
from psos.errors import PsosError
from psos.vault import keys
from psos.vault.library.library import Scope

PASSPHRASE_FILE = "PSOS_PASSPHRASE_FILE"
NEW_PASSPHRASE_FILE = "PSOS_NEW_PASSPHRASE_FILE"
RECOVERY_KEY_FILE = "PSOS_RECOVERY_KEY_FILE"


def _show_recovery_key(call: Call, key: str) -> None:
    advice = "Write it down and keep it away from this computer. It is shown only once."
    call.result(
        {"recovery_key": key},
        f"Your recovery key opens the vault without the passphrase:\n\n    {key}\n\n{advice}",
    )


def init(places: Places, call: Call) -> None:
    if keys.exists(places.home):
        raise PsosError(f"There is already a vault in {places.home}.")
    unlocked, recovery_key = create_vault(
        places, call.console.secret("new passphrase", PASSPHRASE_FILE, True)
    )
    _show_recovery_key(call, recovery_key)
    with closing(Host(places, unlocked)):  # the first opening makes the standard domains
        pass


def change_passphrase(host: Host, call: Call) -> None:
    host.security.change_passphrase(call.console.secret("new passphrase", NEW_PASSPHRASE_FILE, True))
    call.result({"changed": True}, "The passphrase is changed.")


def renew_recovery_key(host: Host, call: Call) -> None:
    _show_recovery_key(call, host.security.renew_recovery_key())


def keyring(host: Host, call: Call) -> None:
    if call.args.state:
        host.security.use_keyring(call.args.state == "on")
    used = host.security.uses_keyring
    call.result(
        {"keyring": used}, "The keyring unlocks the vault." if used else "The passphrase is always asked for."
    )


def lock(host: Host, call: Call) -> None:
    seal = call.args.command == "seal"
    state = "locked" if host.on_lock and not seal else "sealed"
    call.result({"state": state}, f"The vault is {state}." if host.on_lock else "No window is open.")
    if host.on_lock:
        host.on_lock(seal)


def list_domains(host: Host, call: Call) -> None:
    counts = {d: host.librarian.library.count(Scope(domains=(d.name,))) for d in host.vault.domains()}
    call.result(
        [{"name": d.name, "compartment": d.compartment, "documents": count} for d, count in counts.items()],
        "\n".join(
            f"{d.name:<16}{n:>6} documents{'  (compartment)' * d.compartment}" for d, n in counts.items()
        ),
    )


def add_domain(host: Host, call: Call) -> None:
    domain = host.librarian.add_domain(call.args.name, call.args.compartment)
    call.result({"name": domain.name, "compartment": domain.compartment}, f"Added the {domain.name} domain.")


COMMANDS = (
    Command("init", "make a vault, and print its recovery key", alone=init),
    Command("passphrase change", "choose a new passphrase", on_host=change_passphrase),
    Command(
        "passphrase recover",
        "choose a new passphrase, with the recovery key",
        on_host=change_passphrase,
        unlocks_by_recovery_key=True,
    ),
    Command("passphrase new-recovery-key", "replace the recovery key", on_host=renew_recovery_key),
    Command(
        "keyring",
        "let the system's keyring unlock the vault, or stop that",
        (option("state", nargs="?", choices=("on", "off")),),
        keyring,
    ),
    Command("lock", "hide the open window's contents until the passphrase is typed", on_host=lock),
    Command("seal", "make the open window drop its keys", on_host=lock),
    Command("domain list", "list the domains", on_host=list_domains),
    Command(
        "domain add",
        "add a domain, with its own file and key",
        (
            option("name"),
            option("--compartment", action="store_true", help="search it only when it is named"),
        ),
        add_domain,
    ),
)
