"""One search through documents, chats and every other record. It needs no model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice

from psos.app.conversations import Conversations
from psos.app.finding.hits import SHELVES, Group, Hit, Kind
from psos.app.wording import shortened
from psos.core.calendars.calendars import Calendars
from psos.core.identity.profile import Profiles
from psos.core.learning.closure import is_on
from psos.core.learning.courses import Courses
from psos.core.schedule.scheduler import local_now
from psos.errors import PsosError
from psos.progress import Watch
from psos.text.sought import Sought
from psos.vault import imported, sifting
from psos.vault.dossiers import Dossiers
from psos.vault.library.documents import Document
from psos.vault.library.library import IN_AN_EXAM
from psos.vault.lookup import look_up
from psos.vault.vault import Domain, Vault

MAX_QUERY_CHARS, MAX_HITS = 200, 1000
TITLE_CHARS = 160


@dataclass(frozen=True)
class _Search:
    sought: Sought
    domains: list[Domain]
    watch: Watch
    # What an exam has closed.
    subject: list[str]
    documents: set[str]
    courses: set[str]


class Finder:
    def __init__(
        self,
        vault: Vault,
        conversations: Conversations,
        courses: Courses,
        calendars: Calendars,
        profiles: Profiles,
    ) -> None:
        self._vault, self._conversations, self._courses = vault, conversations, courses
        self._calendars, self._profiles = calendars, profiles

    def find(
        self, query: str, domains: Sequence[str], limit: int, watch: Watch, kinds: Sequence[Kind] = ()
    ) -> Iterator[Group]:
        """Each kind that has hits, as soon as it is known. Without `domains`, all but the compartments."""
        if len(query) > MAX_QUERY_CHARS or not 0 < limit <= MAX_HITS:
            raise PsosError(
                f"A search has up to {MAX_QUERY_CHARS} characters, and 1 to {MAX_HITS:,} hits of each kind."
            )
        query, closure = query.encode(errors="replace").decode(), self._courses.closure
        if is_on(subject := closure.subject(), query):
            raise PsosError(IN_AN_EXAM)
        closed = {course.id for course in self._courses.all() if self._courses.is_in_exam(course)}
        search = _Search(
            Sought(query), self._vault.chosen(domains), watch, subject, closure.documents(), closed
        )
        for kind in Kind if search.sought.words else ():
            watch.check()
            if (kind in kinds or not kinds) and (hits := list(islice(self._hits(kind, search), limit + 1))):
                yield Group(kind, hits[:limit], len(hits) > limit)

    def _hits(self, kind: Kind, search: _Search) -> Iterator[Hit]:
        if kind in SHELVES:
            return self._dossiers(kind, search)
        others = {Kind.DOCUMENT: self._documents, Kind.EVENT: self._events, Kind.AGENT: self._agents}
        return others.get(kind, self._chats)(search)

    def _documents(self, search: _Search) -> Iterator[Hit]:
        def wanted(document: Document) -> bool:
            """An imported chat is a document too, and is found as a chat."""
            return document.id not in search.documents and not document.paths[0].startswith(
                f"{imported.COLLECTION}/"
            )

        for seen in look_up(search.domains, search.sought, wanted, search.watch):
            document, quote = seen.document, search.sought.line_of(seen.text)
            yield Hit(
                Kind.DOCUMENT,
                document.id,
                document.name,
                search.sought.excerpt(quote),
                document.domain,
                source=document.paths[0],
                page=seen.page,
                start=seen.start + seen.text.find(quote),
                quote=quote,
            )

    def _chats(self, search: _Search) -> Iterator[Hit]:
        sought = search.sought
        for chat, text in sifting.chats(search.domains, sought, search.watch):
            hit = Hit(Kind.CHAT, chat.id, chat.title, domain=chat.domain.name, at=chat.at)
            if not text:
                yield hit
                continue
            if search.subject or search.documents:  # only what the chat itself would show now
                turns = {t.id: f"{t.question}\n{t.answer.text}" for t in self._conversations.turns(chat.id)}
            else:
                turns = sifting.turns(chat)
            if turns and sought.is_in("\n".join((chat.title, *turns.values()))):
                turn, said = max(turns.items(), key=lambda pair: sought.count_in(pair[1]))
                yield replace(hit, turn=turn, excerpt=sought.excerpt(said))

    def _dossiers(self, kind: Kind, search: _Search) -> Iterator[Hit]:
        shelf, sought, names = SHELVES[kind], search.sought, {domain.name for domain in search.domains}
        kept = Dossiers(self._vault, shelf.shape)
        for one, text in sifting.dossiers(
            search.domains, shelf.shape.kind, shelf.fields, sought, search.watch
        ):
            if one.state in shelf.unseen or one.parent in search.courses or not (whole := kept.find(one.id)):
                continue
            if whole.domain in names and not whole.sources & search.documents:
                is_long = len(one.title) > TITLE_CHARS
                excerpt = sought.excerpt(text or one.title * is_long)
                title = shortened(one.title, TITLE_CHARS)
                at = None if kind is Kind.ITEM else one.at  # which would be taken for when it is due
                yield Hit(kind, one.id, title, excerpt, whole.domain, at, one.parent or "")

    def _events(self, search: _Search) -> Iterator[Hit]:
        """Each at its next time, or else its last. Those to come are first, and the nearest before others."""
        now, sought, found = local_now(), search.sought, []
        assert now.tzinfo

        def distance(start: datetime, end: datetime) -> tuple[bool, float]:
            return end < now, abs(start.timestamp() - now.timestamp())

        for calendar in self._calendars.all(search.domains):
            programme = self._calendars.programme(calendar)
            for event in programme.events if programme else ():
                if sought.is_in(f"{event.title}\n{event.place}\n{event.notes}"):
                    meeting = min(event.meetings(now.tzinfo), key=lambda one: distance(one.start, one.end))
                    found.append((meeting, calendar))
        for meeting, calendar in sorted(found, key=lambda pair: distance(pair[0].start, pair[0].end)):
            event, at = meeting.event, meeting.start.timestamp()
            excerpt = sought.excerpt(f"{event.place}\n{event.notes}")
            yield Hit(Kind.EVENT, calendar.id, event.title, excerpt, calendar.domain, at)

    def _agents(self, search: _Search) -> Iterator[Hit]:
        for agent in self._profiles.all():
            if not agent.is_for_a_course and search.sought.is_in(f"{agent.name} {agent.title}"):
                yield Hit(Kind.AGENT, agent.name, agent.title or agent.name, agent.goals.mission)
