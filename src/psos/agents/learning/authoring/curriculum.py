"""Chooses a course's units from its documents, names them, and finds which builds on which."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.learning.authoring import lexicon, statements, vocabulary, worked
from psos.agents.learning.authoring.checks import gives_away, holds
from psos.agents.learning.authoring.facts import facts_in
from psos.agents.learning.authoring.key import Kind
from psos.agents.learning.authoring.sections import Section, sections
from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.statements import Shape
from psos.agents.learning.authoring.wish import Wish
from psos.core.door import Door
from psos.core.learning.course import Outline, Stretch
from psos.core.sources import Source
from psos.errors import PsosError
from psos.text.counting import listed
from psos.text.terms import terms
from psos.text.titles import titled

MOST_NEEDS = 2
GIST_CHARS = 200
RARE = 2.0  # one word in 100,000


class TooThin(PsosError):
    pass


@dataclass(frozen=True)
class Part:
    section: Section
    tongue: Tongue
    place: int  # in its document

    @property
    def source(self) -> Source:
        return self.section[0].excerpt.source

    @property
    def text(self) -> str:
        return " ".join([self.section[0].heading, *(statement.text for statement in self.section)])


@dataclass(frozen=True)
class Draft:
    part: Part
    askable: int
    subjects: Counter[str]  # its names and terms, with their uses
    defined: frozenset[str] = frozenset()


def outlined(door: Door, wish: Wish, sources: Sequence[Source]) -> list[Outline]:
    settings = Settings.of(door)
    parts = _parts(door, sources, settings)
    drafts: dict[int, Draft] = {}
    for at in _by_relevance(door, parts, wish, settings):
        door.watch.check()
        if len(drafts) < settings.most_units and (draft := _drafted(parts[at], wish, settings)).askable > 1:
            drafts[at] = draft
    chosen = [drafts[at] for at in sorted(drafts)]
    if sum(draft.askable for draft in chosen) < settings.least_facts:
        raise TooThin(_why_too_thin(sources, parts, wish, settings))
    units: list[Outline] = []
    for at, draft in enumerate(chosen):
        first, last = draft.part.section[0], draft.part.section[-1]
        stretch = Stretch(document=draft.part.source.document, start=first.start, end=last.excerpt.end)
        name = _name(draft, chosen, wish, [unit.name.casefold() for unit in units])
        outcome = _outcome(draft, name, chosen, wish)
        units.append(Outline(name=name, outcome=outcome, stretches=(stretch,), needs=_needs(at, chosen)))
    return units


def _parts(door: Door, sources: Sequence[Source], settings: Settings) -> list[Part]:
    documents = [door.passages(source) for source in sources]
    if sum(passages[-1].end for passages in documents if passages) > settings.most_chars:
        raise PsosError(
            f"A course is made from at most {settings.most_chars:,} characters. Choose fewer documents."
        )
    parts = []
    for passages in documents:
        door.watch.check()
        said = statements.read(passages, settings)
        tongue = settings.tongue_of(each.text for each in said[:500] if each.shape is not Shape.CODE)
        parts += [Part(each, tongue, place) for place, each in enumerate(sections(said, tongue, settings))]
    return parts


def _by_relevance(door: Door, parts: Sequence[Part], wish: Wish, settings: Settings) -> list[int]:
    """Shared terms choose a short list, and the embedder helps to order it. Without an aim, openings lead."""
    order = sorted(range(len(parts)), key=lambda at: parts[at].place)
    if len(parts) <= settings.most_units or not wish.aim.strip():
        return order
    aim = set(parts[0].tongue.content(wish.aim))
    held = [Counter(term for term in terms(part.text) if term in aim) for part in parts]
    spread = Counter(term for counts in held for term in counts)
    shared = [sum(math.log1p(n) * math.log(len(parts) / spread[t]) for t, n in each.items()) for each in held]
    order.sort(key=lambda at: -shared[at])
    short, top = order[: 2 * settings.most_units], max(shared) or 1.0
    vectors = door.embed([wish.aim, *(parts[at].text[:GIST_CHARS] for at in short)])
    closeness = dict(zip(short, vectors[1:] @ vectors[0], strict=True))
    return sorted(short, key=lambda at: -closeness[at] - shared[at] / top) + order[len(short) :]


def _drafted(part: Part, wish: Wish, settings: Settings) -> Draft:
    if wish.language:
        return Draft(part, len(vocabulary.entries_in(part.section, wish.language, settings)), Counter())
    facts = facts_in(part.section, part.tongue, settings)
    keys = [key for fact in facts if not fact.statement.cells for key in fact.keys]
    keys = [key for key in keys if key.kind in (Kind.NAME, Kind.TERM)]
    said = f" {' '.join(terms(part.text))} "
    uses = Counter({key.text: said.count(f" {' '.join(terms(key.text))} ") for key in keys})
    problems = sum(each.shape is Shape.CODE or worked.is_worked(each) for each in part.section)
    askable = len(facts) + problems if facts or problems > 1 else 0
    return Draft(part, askable, uses, frozenset(key.text for key in keys if key.defined))


def _subjects(draft: Draft, drafts: Sequence[Draft], besides: str) -> list[str]:
    """What it speaks of more than the other units do."""

    def weight(subject: str) -> float:
        spread = sum(subject in other.subjects for other in drafts)
        telling = (1 + 0.5 * (" " in subject)) * (1 + 0.5 * subject[0].isupper()) + (subject in draft.defined)
        rarity = max(lexicon.rarity(word, draft.part.tongue.code) for word in subject.split())
        return (draft.subjects[subject] - 0.7) * telling * min(rarity, 2.5) / spread

    found: list[str] = []
    for subject in sorted(draft.subjects, key=weight, reverse=True):
        tongue = draft.part.tongue
        said = gives_away(besides, subject, tongue) or {*tongue.content(subject)} & {*terms(" ".join(found))}
        if len(found) < 3 and not said and _is_a_term(subject, draft):
            found.append(subject)
    return found


def _is_a_term(subject: str, draft: Draft) -> bool:
    """Not a turn of phrase, nor an everyday word that comes up in passing."""
    said, tongue = subject.split(), draft.part.tongue
    if subject in draft.defined or (len(said) > 1 and subject.istitle()):
        return True
    if tongue.is_english and (lexicon.is_comparative(said[0]) or not lexicon.may_be_noun(said[-1])):
        return False
    is_rare = max(lexicon.rarity(word, tongue.code) for word in said) >= RARE
    return is_rare or draft.subjects[subject] > 1


def _name(draft: Draft, drafts: Sequence[Draft], wish: Wish, taken: Sequence[str]) -> str:
    part = draft.part
    headings = list(dict.fromkeys(statement.heading for statement in part.section if statement.heading))
    name = " and ".join(headings) if len(headings) < 3 else f"{headings[0]} to {headings[-1]}"
    title = part.source.title or wish.name
    if sum(other.part.source == part.source for other in drafts) == 1 and len(headings) != 1:
        name = wish.name if len(drafts) == 1 else title
    elif not name or name.casefold() in taken:
        subjects = " and ".join(_subjects(draft, drafts, name or title)[: 1 if name else 2])
        name = ": ".join(filter(None, (name, subjects))) or title
    name = titled(name[:1].upper() + name[1:])
    return f"{name} ({len(taken) + 1})" if name.casefold() in taken else name


def _outcome(draft: Draft, name: str, drafts: Sequence[Draft], wish: Wish) -> str:
    section = draft.part.section
    if wish.language:
        return f"Recall and spell the {wish.language} of “{name}”."
    if any(statement.shape is Shape.CODE for statement in section):
        return f"Explain “{name}”, and write Python that uses it."
    if any(map(worked.is_worked, section)):
        return f"Work out problems on “{name}” with new numbers."
    if not (subjects := _subjects(draft, drafts, name)):
        return f"Recall the main facts of “{name}”."
    return f"Explain “{name}”, including {listed(subjects)}."


def _needs(at: int, drafts: Sequence[Draft]) -> tuple[int, ...]:
    """Earlier units that bring in a term, by defining it or dwelling on it, which this one then uses."""
    text, known, relied_on = drafts[at].part.text, set[str](), Counter[int]()
    said = f" {' '.join(terms(text))} "
    for earlier, draft in enumerate(drafts[:at]):
        for subject, uses in draft.subjects.items():
            plain = " ".join(terms(subject))
            if plain not in known and f" {plain} " in said and not holds(draft.part.source.title, subject):
                relied_on[earlier] += 2 * (subject in draft.defined) or uses > 1
            known.add(plain)
    return tuple(sorted(earlier for earlier, weight in relied_on.most_common(MOST_NEEDS) if weight >= 2))


def _why_too_thin(sources: Sequence[Source], parts: Sequence[Part], wish: Wish, settings: Settings) -> str:
    what = f"{sources[0].name} is" if len(sources) == 1 else "These documents are"
    shapes = [statement.shape for part in parts for statement in part.section]
    if wish.language:
        why = f"at least {settings.least_facts} {wish.language} sentences or lines such as “word – meaning”"
    elif 2 * shapes.count(Shape.ROW) > len(shapes):
        why = "statements to ask about, and a table of bare figures has none"
    else:
        why = f"at least {settings.least_facts} sentences that state a fact, such as a name, term or date"
    return f"{what} too thin for a course, which needs {why}."
