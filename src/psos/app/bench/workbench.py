"""A throwaway vault that holds a benchmark's articles, so that the owner's own is never touched."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from psos.app.bench.squad import Collection
from psos.app.host import Host, create_vault
from psos.core.identity.profile import DEFAULT_AGENT
from psos.core.inference.jobs import Role
from psos.progress import Watch


@contextmanager
def workbench(owner: Host, collection: Collection, watch: Watch) -> Iterator[Host]:
    """It uses the owner's models, worker and release."""
    chat = owner.doors.lineup(watch).model(Role.CHAT)
    with tempfile.TemporaryDirectory() as scratch:
        places, folder = (
            replace(owner.places, home=Path(scratch) / "vault"),
            Path(scratch).resolve() / "articles",
        )
        folder.mkdir()
        for number, (title, paragraphs) in enumerate(collection.articles.items()):
            name = "".join(letter if letter.isalnum() else " " for letter in title)
            (folder / str(number)).mkdir()
            (folder / str(number) / f"{name}.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
        keys, _ = create_vault(places, secrets.token_hex())
        with closing(Host(places, keys, owner.engine)) as host:
            for model in owner.models.active().values():
                host.doors.models.activate(model)
            overlay = owner.doors.releases.overlay(DEFAULT_AGENT, chat.fingerprint)
            host.doors.releases.fit(DEFAULT_AGENT, chat.fingerprint, overlay)
            host.preferences.set("gpu", owner.preferences.current.gpu)
            host.librarian.add([folder], watch)
            host.librarian.embed(watch)
            host.asking.warm_up(watch)
            yield host
