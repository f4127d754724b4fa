"""Brings Anki's packages in as courses, and sends courses out as packages."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

from psos.core.governance.audit import OWNER, Audit
from psos.core.learning.anki.arrival import NEW_PER_DAY, Arrival
from psos.core.learning.anki.collection import DEFAULT_DECK, Collection, Note
from psos.core.learning.anki.departure import Departure
from psos.core.learning.anki.originals import OUR_GUID, Moved, Original
from psos.core.learning.anki.package import Package, is_package, opened, packed
from psos.core.learning.anki.reading import read
from psos.core.learning.anki.writing import written
from psos.core.learning.card import Card
from psos.core.learning.course import Course
from psos.core.learning.courses import LEARNING_DOMAIN, MOST_NAME_CHARS, Courses
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.durable import replace_file

__all__ = ["Decks", "Moved"]


class Decks:
    def __init__(self, courses: Courses, audit: Audit) -> None:
        self._courses, self._audit = courses, audit

    def bring_in(self, file: Path, watch: Watch, name: str = "", domain: str = LEARNING_DOMAIN) -> Moved:
        """Notes that a course already has are merged there, unless another course is named."""
        name, domain = " ".join(name.split()), domain.strip().lower()
        with opened(file) as package:
            watch.report("Opening the package")
            collection, media = read(package.database(), watch), package.digests(watch)
            shares = self._shares(collection, name)
            if not shares:
                fresh = name or self._unused(_top_deck(collection) or file.stem)
                course = Course(name=fresh, domain=domain, origin="anki", new_per_day=NEW_PER_DAY)
                return self._into_new(course, collection, package, media, watch)
            if astray := next((c for c, _ in shares if domain not in (LEARNING_DOMAIN, c.domain)), None):
                raise PsosError(
                    f"These cards belong to “{astray.name}”, in the domain {astray.domain}. "
                    f"Give a new name to import them into {domain} as another course."
                )
            try:
                first, *others = (
                    self._into(course, share, package, media, watch) for course, share in shares
                )
            except Cancelled:
                raise Cancelled("Stopped. Import the package again to bring in the rest.") from None
        elsewhere = (
            f"“{m.course}” has notes of this package too, and gained {m.reviews:,} reviews." for m in others
        )
        return first.but(warnings=(*first.warnings, *elsewhere))

    def send_out(self, course: Course, file: Path, watch: Watch) -> Moved:
        """The package is not encrypted."""
        self._courses.require_no_exam(course)
        if file.suffix.lower() == ".colpkg":
            raise PsosError("Anki would replace its whole collection with a .colpkg. End the name in .apkg.")
        if file.exists() and not (file.is_file() and (not file.stat().st_size or is_package(file))):
            raise PsosError(f"{file.name} is already there, and is no Anki package. Choose another name.")
        if not file.parent.is_dir():
            raise PsosError(f"There is no folder {file.parent}.")
        departure = Departure(self._courses.family(course), course, time.time(), watch)
        fetch = self._courses.kept.attachments(course.id)
        package = packed(written(departure.collection, watch), departure.media, fetch, watch)
        watch.check()
        self._audit.record(OWNER, "export", agent=course.agent)
        replace_file(file, package)
        return departure.moved()

    def _into_new(
        self, course: Course, collection: Collection, package: Package, media: Mapping[str, str], watch: Watch
    ) -> Moved:
        course = self._courses.add(course)
        try:
            return self._into(course, collection, package, media, watch)
        except BaseException:
            self._courses.remove(course)
            raise

    def _into(
        self, course: Course, collection: Collection, package: Package, media: Mapping[str, str], watch: Watch
    ) -> Moved:
        self._audit.record(OWNER, "import", agent=course.agent)
        return Arrival(self._courses, course, collection).store(package, media, watch)

    def _shares(self, collection: Collection, name: str) -> list[tuple[Course, Collection]]:
        """The courses that it adds to, each with its part. The first also takes all that is new."""
        guids = {note.guid for note in collection.notes}
        namesake = self._courses.find(name or _top_deck(collection))
        courses = self._courses.all() if not name else [namesake] if namesake else []
        held = sorted(((c, guids & set(self._guids(c))) for c in courses), key=lambda pair: -len(pair[1]))
        if not held or not held[0][1]:
            return [(namesake, collection)] if namesake and namesake.origin == "anki" else []
        parts: dict[int, list[Note]] = {0: []}
        for note in collection.notes:
            holder = next((place for place, (_, known) in enumerate(held) if note.guid in known), 0)
            parts.setdefault(holder, []).append(note)
        return [
            (held[place][0], replace(collection, notes=notes, strays=() if place else collection.strays))
            for place, notes in parts.items()
        ]

    def _guids(self, course: Course) -> Iterator[str]:
        family = self._courses.family(course)
        yield from (guid for (guid,) in family.fields(Original, ["note.guid"]))
        yield from (OUR_GUID + card for (card,) in family.fields(Card, ["id"]))

    def _unused(self, wanted: str) -> str:
        start = " ".join(wanted.split())[: MOST_NAME_CHARS - 5].strip() or "Anki"
        names = (f"{start} {number}" if number > 1 else start for number in count(1))
        return next(name for name in names if not self._courses.find(name))


def _top_deck(collection: Collection) -> str:
    """The name of the deck that holds all the others, if there is one."""
    used = {slip.deck for note in collection.notes for slip in note.slips}
    tops = {deck.name.split("::")[0] for deck in collection.decks.values() if deck.id in used}
    return tops.pop() if len(tops) == 1 and DEFAULT_DECK not in tops else ""
