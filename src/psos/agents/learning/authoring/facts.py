"""Turns statements into facts that stand alone, each with its keys in order of their worth."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from psos.agents.learning.authoring.checks import gives_away
from psos.agents.learning.authoring.explanations import answer_to, explanation_of
from psos.agents.learning.authoring.key import Key, Kind
from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.spans import definition, keys_in
from psos.agents.learning.authoring.statements import STOP, Shape, Statement
from psos.agents.learning.authoring.worth import Scales, is_listed
from psos.core.learning.exercise import BLANK, Exercise
from psos.core.sources import Excerpt
from psos.text.terms import fold, words

MOST_CHARS, EASY_CHARS, LEAD_CHARS = 330, 160, 500
LEAST_CLUES = 2  # content words that are left around a blank
# As in "Royal Air Force (RAF)" and "3 miles (5 km)".
_RESTATED = re.compile(r" \([A-Z]{2,}s?\)|(?<=\d)[ -]?[\w°]+ \((?:about )?\d[\d.,]* ?[^\d)]")
_FOOTNOTE = re.compile(r"(?<=[.,;:!?\"”)\]])\[[^\]]{1,35}\](?::[\d–]+)?|\[(?:citation needed|note \d+)\]")
EXPLANATION_WORTH = 2.5
SECOND_BEST = 0.45  # the worth that a fact's further keys must have


@dataclass(frozen=True)
class Fact:
    statement: Statement
    text: str
    quote: Excerpt
    context: str = ""  # what must be read first: a heading, or the sentence before
    keys: tuple[Key, ...] = ()
    explanation: Exercise | None = None
    worth: float = 0.0

    @property
    def whole(self) -> str:
        return self.context + self.text

    def lists(self, key: Key, tongue: Tongue) -> bool:
        return is_listed(key, self.text, tongue)

    def blanked(self, key: Key) -> str:
        return f"{self.context}{self.text[: key.start]}{BLANK}{self.text[key.end :]}"


def tidied(text: str) -> str:
    return _FOOTNOTE.sub("", text).strip()


def dangles(text: str, tongue: Tongue) -> bool:
    """It leans on an earlier sentence. A pronoun does not, after something that it could stand for."""
    if tongue.pointing.search(text):
        return True
    said = text.split()
    for at, word in enumerate(said):
        if (bare := fold(word.strip(",.;?"))) in tongue.pronouns:
            person = bare in ("he", "his", "him", "she", "her")
            named = any(w[0].isupper() and fold(w) not in tongue.function for w in said[:at])
            opens_main_clause = (
                at and said[at - 1].endswith(",") and not any(map(str.isupper, "".join(said[1:at])))
            )
            return bool(
                not tongue.content(" ".join(said[:at])) or opens_main_clause or (person and not named)
            )
    return False


def facts_in(statements: Sequence[Statement], tongue: Tongue, settings: Settings) -> list[Fact]:
    """Those that have something to ask for."""
    scales, found = Scales(statements, tongue, settings), []
    for fact in _standing_alone(statements, tongue):
        worth = {key: scales.worth(key, fact.text, fact.statement) for key in _keys(fact, tongue)}
        ranked = sorted((key for key in worth if worth[key] > 0), key=lambda key: -worth[key])
        keys = [
            replace(key, worth=worth[key])
            for key in ranked
            if worth[key] >= min(SECOND_BEST, worth[ranked[0]])
        ]
        alone = not fact.context and not fact.statement.cells
        explanation = explanation_of(fact.text, tongue) if alone else fact.explanation
        if best := max([EXPLANATION_WORTH * bool(explanation), *worth.values()]):
            length = max(0, len(fact.whole) - EASY_CHARS) / EASY_CHARS
            opening = 0.3 * (fact.statement.start == fact.statement.paragraph)
            leaning = 0.6 * (fact.statement.shape is Shape.SENTENCE and bool(fact.context))
            total = best + opening - length - leaning
            found.append(replace(fact, keys=tuple(keys), explanation=explanation, worth=total))
    return found


def _standing_alone(statements: Sequence[Statement], tongue: Tongue) -> Iterator[Fact]:
    last: Fact | None = None
    subjects = _subjects(statements)
    for before, statement, after in zip(
        [None, *statements], statements, [*statements[1:], None], strict=False
    ):
        fact = None
        if statement.shape is Shape.ROW:
            fact = _row(statement, subjects)
        elif before and (answered := answer_to(before, statement, after)):
            if not dangles(answered.question, tongue) and statement.passage.holds(before.excerpt):
                context, quote = f"{answered.question} ", statement.quote(before.start)
                fact = Fact(statement, answered.answer, quote, context, explanation=answered)
        elif statement.shape is not Shape.CODE:
            fact = _sentence(statement, last, tongue)
        if fact and len(fact.whole) <= MOST_CHARS:
            yield fact
        last = fact


def _sentence(statement: Statement, last: Fact | None, tongue: Tongue) -> Fact | None:
    text = tidied(statement.text)
    if bare := tongue.connective.match(text):
        text = text[bare.end() :][:1].upper() + text[bare.end() + 1 :]
    if not _states_something(text, statement.shape, tongue):
        return None
    leans, lead = dangles(text, tongue), statement.lead
    if leans and last and last.statement.paragraph == statement.paragraph and not last.context:
        joined = statement.passage.holds(last.quote) and STOP.search(last.text)
        return Fact(statement, text, statement.quote(last.quote.start), f"{last.text} ") if joined else None
    if lead and (leans or not STOP.search(text)) and not definition(text, tongue):
        near = statement.start - lead.start < LEAD_CHARS
        quote = statement.quote(lead.start if near else None)
        return Fact(statement, text, quote, f"{lead.text.removesuffix(':')}: ")
    return None if leans else Fact(statement, text, statement.quote())


def _states_something(text: str, shape: Shape, tongue: Tongue) -> bool:
    """Not a question, a sum, a remark of the writer's or the remains of a sentence."""
    whole = text.count("(") == text.count(")") and text.count('"') % 2 == 0
    ended = shape is Shape.POINT or STOP.search(text)
    wordy = sum(letter.isalpha() or letter == " " for letter in text) > 0.65 * len(text)
    personal = not tongue.personal.isdisjoint(text.replace("We ", "we ").replace("My ", "my ").split())
    calculates = "=" in text and ("/" in text or "+" in text or not definition(text, tongue))
    unfit = personal or calculates or re.search(r"[{}]|\?$|_{3}|^I ", text)
    return bool(whole and ended and wordy and not unfit and len(words(text)) >= 3)


def _subjects(statements: Sequence[Statement]) -> Counter[tuple[str, str]]:
    return Counter(cell for statement in statements for cell in statement.cells.items())


def _row(statement: Statement, uses: Counter[tuple[str, str]]) -> Fact | None:
    """A row is a fact if words name it: in its first cell, or in at least half of its cells."""
    cells = list(statement.cells.items())
    wordy = [cell for cell in cells if sum(map(str.isalpha, cell[1])) > len(cell[1]) / 2]
    if not wordy or uses[wordy[0]] > 1 or (wordy[0] != cells[0] and 2 * len(wordy) < len(cells)):
        return None
    subject, others = wordy[0], [cell for cell in cells if cell != wordy[0]]
    other = next((cell for cell in others if cell in wordy and uses[cell] == 1), others[0])
    text = "; ".join(f"{column}: {value}" for column, value in (subject, other))
    keys = [Key(other[1], len(text) - len(other[1]), Kind.TERM, other[0])]
    if uses[other] == 1:
        keys.append(Key(subject[1], len(subject[0]) + 2, Kind.TERM, subject[0]))
    return Fact(statement, text, statement.quote(), keys=tuple(k for k in keys if len(k.text.split()) <= 5))


def _keys(fact: Fact, tongue: Tongue) -> Iterator[Key]:
    for key in fact.keys if fact.statement.shape is Shape.ROW else keys_in(fact.text, tongue):
        question = fact.blanked(key)
        if _RESTATED.match(fact.text, key.end):
            continue
        if len(tongue.content(question)) >= LEAST_CLUES and not gives_away(question, key.text, tongue):
            yield key
