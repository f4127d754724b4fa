"""The conditions that a question puts on a table's dates."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from psos.agents.answering.settings import Settings
from psos.agents.answering.tables.periods import Period, period_at
from psos.agents.answering.tables.phrase import Phrase
from psos.core.tables.sheet import Column, Condition

RELATIONS: dict[str, Callable[[Period, date], bool]] = {
    "in": lambda period, day: period.holds(day),
    "not in": lambda period, day: not period.holds(day),
    "after": lambda period, day: period.place(day) > period.last,
    "before": lambda period, day: period.place(day) < period.first,
    "since": lambda period, day: period.place(day) >= period.first,
    "until": lambda period, day: period.place(day) <= period.last,
}


@dataclass(frozen=True)
class _Mention:
    relation: str
    period: Period


def date_conditions(phrase: Phrase, column: Column, settings: Settings, today: date) -> list[Condition]:
    """Periods that are simply named are alternatives. Every other mention must hold as well."""
    mentions = _with_years(_mentions(phrase, settings, today))
    within = [mention for mention in mentions if mention.relation == "in"]
    conditions = []
    for group in filter(None, [within, *([mention] for mention in mentions if mention not in within)]):
        test = RELATIONS[group[0].relation]
        rows = (
            row for row, day in enumerate(column.dates) if day and any(test(m.period, day) for m in group)
        )
        wording = f"{column.name} {group[0].relation} {' or '.join(m.period.wording for m in group)}"
        conditions.append(Condition(column, frozenset(rows), wording))
    return conditions


def _mentions(phrase: Phrase, settings: Settings, today: date) -> list[_Mention]:
    cues, found, end, opener = settings.tables, list[_Mention](), 0, ""
    relations = {"not in": settings.language.negations, "after": cues.after, "before": cues.before}
    relations |= {"since": cues.since, "until": cues.until, "between": cues.between}
    for at in phrase.free():
        if not phrase.is_free(at) or not (named := period_at(phrase.words, at, cues, today)):
            continue
        period, size = named
        relation = next((name for name, words in relations.items() if phrase.take_cue(at, words)), "")
        listed = bool(found) and phrase.listed_on(end, at, cues.joiners)
        if (opener in ("since", "between") and relation == "until") or (opener == "between" and listed):
            found[-1] = _Mention("in", found[-1].period.through(period))
        elif not relation and listed and found[-1].relation == "not in":
            found.append(_Mention("not in", period))
        else:
            found.append(_Mention(relation if relation in RELATIONS else "in", period))
        phrase.take(range(at, end := at + size))
        opener = relation
    return found


def _with_years(mentions: list[_Mention]) -> list[_Mention]:
    """In "March of 2024" and "March and April 2024", the one year that is named counts for all."""
    years = {mention.period.year for mention in mentions} - {None}
    if len(years) != 1 or not (year := years.pop()):
        return mentions
    dated = [_Mention(mention.relation, mention.period.in_year(year)) for mention in mentions]
    narrowed = any(mention.relation == "in" and not mention.period.is_year for mention in dated)
    return [m for m in dated if not (narrowed and m.relation == "in" and m.period.is_year)]
