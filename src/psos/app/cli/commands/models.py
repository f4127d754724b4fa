"""Commands for models."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.cli.commands.accounts import SECRET_FILE
from psos.app.host import Host
from psos.app.model_server import standing
from psos.app.places import Places
from psos.core.inference.catalogue import catalogue
from psos.core.inference.checkpoints.convert import BITS_PER_WEIGHT
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.errors import PsosError


def name_or_path(typed: str) -> str:
    return real_path(typed) if typed not in catalogue() and Path(typed).expanduser().exists() else typed


def _described(model: Installed, active: bool) -> dict[str, object]:
    return {"name": model.name, "role": model.role, "path": model.path, "active": active, "test": model.test}


def add(host: Host, call: Call) -> None:
    model = host.models.add(call.args.source, call.watch, Role(call.args.role), call.args.quantise)
    if model.role is Role.SEARCH:
        host.librarian.finish(call.watch)
    call.result(_described(model, True), f"{model.name} is now the {model.role} model. {model.test}".strip())
    host.librarian.embed(call.watch, whole=False)
    host.librarian.reindexing.carry_on(call.watch)


def test(host: Host, call: Call) -> None:
    model = host.models.test(call.watch)
    call.result(_described(model, True), f"{model.name}: {model.test}")


def list_models(host: Host, call: Call) -> None:
    models, active = host.models.all(), host.models.active().values()
    call.result(
        [_described(model, model in active) for model in models],
        "\n".join(f"{'*' if m in active else ' '} {m.name:<24}{m.role:<11}{m.path}" for m in models)
        or "No models yet.",
    )


def remove(host: Host, call: Call) -> None:
    model = host.models.remove(call.args.name)
    call.result(_described(model, False), f"{model.name} is off the list. Its file is still at {model.path}.")


def server(host: Host, call: Call) -> None:
    setup, args = host.models.server, call.args
    if (args.action == "set") != bool(args.address) or (args.address and not args.model):
        raise PsosError("An address and a model's name go with `set`: psos model server set ADDRESS MODEL")
    if args.action == "set":
        key = call.console.secret("server's key", SECRET_FILE, False) if args.key else ""
        setup.set(args.address, args.model, key, call.watch, args.trust_network)
    elif args.action == "test":
        setup.test(call.watch)
    elif args.action == "remove":
        setup.remove()
    elif args.action != "show":
        setup.turn(args.action == "on")
    if not (found := setup.current()):
        call.result(None, "No server is set. Everything runs on this computer.")
        return
    call.result(
        found.model_dump(exclude={"extras"}) | {"domains": (domains := setup.domains())},
        "\n".join([f"{found.model} at {found.address}", *standing(found, domains)]),
    )


def show_catalogue(places: Places, call: Call) -> None:
    entries = catalogue().values()
    call.result(
        [entry.model_dump(exclude={"files"}) | {"download_bytes": entry.download_bytes} for entry in entries],
        "\n".join(f"{e.name:<23}{e.role:<11}{e.download_size:>7}  {e.note}" for e in entries),
    )


def fetch(host: Host, call: Call) -> None:
    absent = [model.name for model in host.model_finder.absent()]
    host.model_finder.fetch(call.watch, host.models.add)
    call.result({"fetched": absent}, "Every model is here.")


COMMANDS = (
    Command(
        "model add",
        "fetch or import a model, test it, and make it active",
        (
            option("source", type=name_or_path, help="a catalogue name, a GGUF file or a safetensors folder"),
            option("--role", choices=[role.value for role in Role], default=Role.CHAT.value),
            option(
                "--quantise", type=str.upper, choices=BITS_PER_WEIGHT, help="for a safetensors checkpoint"
            ),
        ),
        add,
    ),
    Command(
        "model server",
        "use a model on a server of your own, for the domains that your constitution allows for it",
        (
            option(
                "action", nargs="?", default="show", choices=["show", "set", "test", "on", "off", "remove"]
            ),
            option("address", nargs="?", help="such as https://models.example.org/v1"),
            option("model", nargs="?", help="its name on the server"),
            option(
                "--key", action="store_true", help=f"it needs one: asked for, or read from ${SECRET_FILE}"
            ),
            option("--trust-network", action="store_true", help="allow plain http to a private address"),
        ),
        server,
    ),
    Command("model list", "list this vault's models; * marks the active ones", on_host=list_models),
    Command("model catalogue", "list the models that can be fetched by name", alone=show_catalogue),
    Command("model fetch", "fetch the active models that are not on this computer", on_host=fetch),
    Command("model test", "test the active models again", on_host=test),
    Command("model remove", "take a model off the list", (option("name", type=name_or_path),), remove),
)
