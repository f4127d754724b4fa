"""Commands for models."""

from pathlib import Path

from psos.app.cli.command import Call, Command, option, real_path
from psos.app.host import Host
from psos.app.places import Places
from psos.core.inference.catalogue import catalogue
from psos.core.inference.checkpoints.convert import BITS_PER_WEIGHT
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed


def _name_or_path(typed: str) -> str:
    return real_path(typed) if typed not in catalogue() and Path(typed).expanduser().exists() else typed


def _described(model: Installed, active: bool) -> dict[str, object]:
    return {"name": model.name, "role": model.role, "path": model.path, "active": active, "test": model.test}


def add(host: Host, call: Call) -> None:
    model = host.models.add(call.args.source, call.watch, Role(call.args.role), call.args.quantise)
    call.result(_described(model, True), f"{model.name} is now the {model.role} model. {model.test}".strip())
    host.librarian.embed(call.watch, whole=False)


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


def show_catalogue(places: Places, call: Call) -> None:
    entries = catalogue().values()
    call.result(
        [entry.model_dump(exclude={"files"}) | {"download_bytes": entry.download_bytes} for entry in entries],
        "\n".join(f"{e.name:<18}{e.role:<11}{e.download_bytes / 1e9:4.1f} GB  {e.note}" for e in entries),
    )


COMMANDS = (
    Command(
        "model add",
        "fetch or import a model, test it, and make it active",
        (
            option(
                "source", type=_name_or_path, help="a catalogue name, a GGUF file or a safetensors folder"
            ),
            option("--role", choices=[role.value for role in Role], default=Role.CHAT.value),
            option(
                "--quantise", type=str.upper, choices=BITS_PER_WEIGHT, help="for a safetensors checkpoint"
            ),
        ),
        add,
    ),
    Command("model list", "list this vault's models; * marks the active ones", on_host=list_models),
    Command("model catalogue", "list the models that can be fetched by name", alone=show_catalogue),
    Command("model test", "test the active models again", on_host=test),
    Command("model remove", "take a model off the list", (option("name", type=_name_or_path),), remove),
)
