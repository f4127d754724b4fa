"""A throwaway vault for a benchmark, so that the owner's own is never touched."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from psos.app.bench.squad import Collection
from psos.app.host import Host, create_vault
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.client import Engine
from psos.core.inference.jobs import Role
from psos.progress import Watch


@contextmanager
def empty_bench(owner: Host, watch: Watch, engine: Engine | None = None) -> Iterator[tuple[Host, Path]]:
    """With a scratch folder. It uses the owner's models, worker and release."""
    chat = owner.doors.lineup(watch).model(Role.CHAT)
    with tempfile.TemporaryDirectory() as scratch:
        places = replace(owner.places, home=Path(scratch) / "vault")
        keys, _ = create_vault(places, secrets.token_hex())
        with closing(Host(places, keys, engine or owner.engine)) as host:
            for model in owner.models.active().values():
                host.doors.models.activate(model)
            overlay = owner.doors.releases.overlay(DEFAULT_AGENT, chat.fingerprint)
            host.doors.releases.fit(DEFAULT_AGENT, chat.fingerprint, overlay)
            host.preferences.set("gpu", owner.preferences.current.gpu)
            yield host, Path(scratch).resolve()


@contextmanager
def workbench(owner: Host, collection: Collection, watch: Watch) -> Iterator[Host]:
    """With a benchmark's articles in its library."""
    with empty_bench(owner, watch) as (host, scratch):
        for number, (title, paragraphs) in enumerate(collection.articles.items()):
            name = "".join(letter if letter.isalnum() else " " for letter in title)
            (folder := scratch / "articles" / str(number)).mkdir(parents=True)
            (folder / f"{name}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
        host.librarian.add([scratch / "articles"], watch)
        host.librarian.embed(watch)
        host.asking.warm_up(watch)
        yield host
