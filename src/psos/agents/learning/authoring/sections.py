"""Cuts a document into parts of a unit's size: at its headings, and else where its topic shifts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from psos.agents.learning.authoring.settings import Settings, Tongue
from psos.agents.learning.authoring.statements import Statement

WINDOW = 6  # statements compared on each side of a cut

Section = Sequence[Statement]


def sections(statements: Sequence[Statement], tongue: Tongue, settings: Settings) -> list[Section]:
    found: list[Section] = []
    for _, group in groupby(statements, lambda statement: statement.heading):
        for part in _parts(list(group), tongue, settings.most_statements):
            short = found and min(len(found[-1]), len(part)) < settings.least_statements
            # A short section opens the next unit, unless there is none to come.
            joins = short and (len(found[-1]) < settings.least_statements or part[-1] is statements[-1])
            if joins and len(found[-1]) + len(part) <= settings.most_statements + settings.least_statements:
                found[-1] = [*found[-1], *part]
            else:
                found.append(part)
    return found


def _parts(statements: Section, tongue: Tongue, most: int) -> Iterator[Section]:
    said = [set(tongue.content(statement.text)) for statement in statements] if len(statements) > most else []

    def cohesion(at: int) -> float:
        before, after = (
            set().union(*side) for side in (said[max(0, at - WINDOW) : at], said[at : at + WINDOW])
        )
        mid_paragraph = statements[at].paragraph == statements[at - 1].paragraph
        return len(before & after) / (len(before | after) or 1) + mid_paragraph

    first, least = 0, most // 2 - 2
    while len(statements) - first > most:
        cut = min(range(first + least, min(first + most, len(statements) - least) + 1), key=cohesion)
        yield statements[first:cut]
        first = cut
    yield statements[first:]
