"""Writing help: drafts that are kept in the vault, the model's proposals for them, and their export."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from psos.agents.writing import drafting, revising
from psos.agents.writing.revising import Revision, Show, unseen
from psos.app.doors import Doors
from psos.app.drafts import Draft
from psos.app.model_server import byline
from psos.core.documents.texts import extension
from psos.core.door import Door
from psos.core.governance.audit import OWNER
from psos.core.governance.constitution import Purpose
from psos.core.sources import Labelled
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.derivatives import Derivatives
from psos.vault.dossiers import Dossiers
from psos.vault.durable import replace_file
from psos.vault.library.library import Scope
from psos.vault.vault import Domain, home_for

MOST_CHARS = 1_000_000
FORMATS = {"docx": "Word", "pdf": "PDF", "md": "Markdown"}
TRANSLATED = (
    "Figures were checked, but the meaning cannot be. Have it read by someone who knows the language."
)


@dataclass(frozen=True)
class Proposal:
    """The model's words. They are not in the draft until the caller puts them there."""

    draft: Draft
    text: str
    warnings: tuple[str, ...]


class Writing:
    def __init__(self, doors: Doors) -> None:
        self._doors, self._library, self._vault = doors, doors.library, doors.records.vault
        self._drafts = Dossiers(self._vault, Draft)
        self._lock = threading.RLock()  # the editor saves while the model's work does

    def all(self) -> list[Draft]:
        """The one that was changed last comes first."""
        return sorted(self._drafts.all(), key=lambda draft: -draft.edited)

    def get(self, draft: str) -> Draft:
        found = self._drafts.get(draft)
        if all(citation.document in found.sources for citation in found.citations.values()):
            return found
        # A document that was read again, or moved onto its twin, has a new id.
        heirs = {path: d.id for d in self._library.documents() if d.id in found.sources for path in d.paths}
        citations = {n: c.but(document=heirs.get(c.source, c.document)) for n, c in found.citations.items()}
        return found.but(citations=citations)

    def create(self, text: str, scope: Scope | None) -> Draft:
        new = Draft(domain=self._home(scope).name, text=_fit(text), scope=scope, edited=time.time())
        return self._drafts.add(new)

    def set_text(self, draft: str, text: str) -> Draft:
        return self._change(draft, text=_fit(text))

    def rename(self, draft: str, name: str) -> Draft:
        return self._change(draft, name=_fit(" ".join(name.split())[:200]))

    def delete(self, draft: str) -> None:
        self._drafts.remove(self._drafts.get(draft).id)

    def draft(
        self, draft: str | None, brief: str, scope: Scope | None, watch: Watch, show: Show = unseen
    ) -> Proposal:
        """Without a `draft`, this starts one. Without a `scope`, the model writes from the brief alone."""
        home = self._home(scope)
        if draft:
            home_for("draft", [home, self._vault.domain(self.get(draft).domain)])
        self._doors.require_no_exam_on(brief, watch)
        own = [home.name, *([self.get(draft).domain] if draft else [])]
        door = self._doors.open(scope or Scope(), watch, purpose=Purpose.WRITING, homes=own)
        written = (drafting.from_sources if scope else drafting.freely)(door, brief, show)
        with self._lock:
            homes = self._library.homes(door.derived_from)
            if len(homes) < len(door.derived_from):
                raise PsosError("A document that this draft draws on has been removed.")
            kept = self.get(draft) if draft else self.create("", scope)
            # It moves before it holds a word from there.
            inside = home_for("draft", [home, *homes.values(), self._vault.domain(kept.domain)])
            if inside.compartment:
                Derivatives(self._vault).follow(kept.id, inside)
            kept, text = kept.citing(written.text, written.citations)
            kept = kept.but(
                brief=drafting.checked(brief),
                scope=scope,
                sources=kept.sources | door.derived_from,
                unverified=kept.unverified or not scope,
                before=kept.text,
                edited=time.time(),
            )
            return Proposal(self._drafts.save(kept), text, (*written.warnings, *byline(door)))

    def rewrite(self, draft: str, text: str, manner: str, watch: Watch, show: Show = unseen) -> Proposal:
        return self._revised(draft, text, watch, lambda door, own: revising.rewrite(door, own, manner, show))

    def shorten(self, draft: str, text: str, watch: Watch, show: Show = unseen) -> Proposal:
        return self._revised(draft, text, watch, lambda door, own: revising.shorten(door, own, show))

    def translate(self, draft: str, text: str, language: str, watch: Watch, show: Show = unseen) -> Proposal:
        return self._revised(
            draft, text, watch, lambda door, own: revising.translate(door, own, language, show), TRANSLATED
        )

    def put(self, proposal: Proposal, in_place_of: str = "") -> Draft:
        """Into the stored text: where those words stand, or else at its end."""
        with self._lock:
            text = self.get(proposal.draft.id).text
            if not in_place_of:
                changed = "\n\n".join(filter(None, [text.rstrip(), proposal.text]))
            elif text.count(in_place_of) == 1:
                changed = text.replace(in_place_of, proposal.text)
            else:
                raise PsosError("The draft was edited meanwhile, so it is left as it is.")
            return self.set_text(proposal.draft.id, changed)

    def restore(self, draft: str) -> Draft:
        """Swaps the text with the one before the model's last change, so doing it twice loses nothing."""
        with self._lock:
            if not (kept := self.get(draft)).before:
                raise PsosError("This draft has no earlier text.")
            return self._change(draft, text=kept.before, before=kept.text)

    def export(self, draft: str, path: Path, overwrite: bool = False) -> Draft:
        kept = self.get(draft)
        if extension(path.name) not in FORMATS:
            raise PsosError(f"End the file's name in one of {', '.join(f'.{kind}' for kind in FORMATS)}.")
        if not kept.text.strip():
            raise PsosError("The draft is empty.")
        if path.exists() and not overwrite:
            raise PsosError(f"{path} exists already. Choose another name, or ask to overwrite it.")
        if not path.parent.is_dir():
            raise PsosError(f"There is no folder {path.parent}.")
        data = kept.as_file(path.name)
        self._doors.governance.audit.record(
            OWNER, "export", draft=kept.id, documents=" ".join(sorted(kept.sources))
        )
        if overwrite:
            replace_file(path, data)
        else:
            with path.open("xb") as file:
                file.write(data)
        return kept

    def _revised(
        self, draft: str, text: str, watch: Watch, revise: Callable[[Door, Labelled], Revision], *caveats: str
    ) -> Proposal:
        kept = self.get(draft)
        homes = (domain.name for domain in self._library.homes(kept.sources).values())
        scope = Scope(domains=tuple(dict.fromkeys([kept.domain, *homes])))
        door = self._doors.open(scope, watch, purpose=Purpose.WRITING, homes=[kept.domain])
        self._doors.require_no_exam_on(_fit(text), watch)
        door.count()  # a read of the draft's domain, which the constitution may refuse for writing
        revision = revise(door, Labelled(_fit(text), kept.sources))
        if revision.text == text:
            return Proposal(kept, text, ("Nothing was changed.", *revision.warnings))
        warnings = (*revision.warnings, *caveats, *byline(door))
        return Proposal(self._change(draft, before=kept.text), revision.text, warnings)

    def _change(self, draft: str, **changes: object) -> Draft:
        with self._lock:
            return self._drafts.save(self.get(draft).but(**changes, edited=time.time()))

    def _home(self, scope: Scope | None) -> Domain:
        return home_for("draft", self._library.domains(scope or Scope()))


def _fit(text: str) -> str:
    if len(text) > MOST_CHARS:
        raise PsosError(f"A draft has up to {MOST_CHARS:,} characters.")
    return text.encode(errors="replace").decode()
