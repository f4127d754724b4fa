"""What clinicians have asked for in the records: medicines, things to do, and follow-ups."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from dateutil.relativedelta import relativedelta

from psos.agents.specialists.health.days import Day
from psos.agents.specialists.health.papers import Paper, Statement
from psos.agents.specialists.health.personal import MEDICINE
from psos.agents.specialists.health.rhythms import COUNTS, rhythm_of
from psos.core.sources import Excerpt

_SPAN = rf"(\d{{1,3}}|{'|'.join(COUNTS)})(?:(?: to |[-–])\d+)?[ -](day|week|month|year)s?"
WITHIN, LASTING = (
    re.compile(rf"(?i)\b(?:in|within|after) (?:about )?{_SPAN}"),
    re.compile(rf"(?i)\bfor {_SPAN}"),
)
DOSE = re.compile(
    r"(?i)\b(vitamin \w+|(?!(?:take|start|continue) )[a-z][a-z-]{3,}(?: (?:\w+ate|\w+ide|sodium|acid))?)"
    r"(?:;? (?:tablets?|capsules?|dose|strength|to|at|of|was|is|has been|\w+creased?|reduced?"
    r"|changed)\b:?)*:? "
    r"(\d+(?:[.,]\d+)? ?(?:mg|mcg|µg|micrograms?|g|units|iu|ml))\b(?!/d?l)"
)
UNTIL = re.compile(r"(?i)\b(?:until|till|ends?|end date)\b")
NO_MEDICINE = re.compile(r"(?i)takes?|taking|dose|then|from|with|than|start\w*|\w+creased?|reduced?|continue")
ORDER = re.compile(
    r"(?i)(?:^|: |\b(?:please|should|must|to|will|advised?|recommend\w*) )(?:take|use|apply|inject"
    r"|inhale|check"
    r"|measure|monitor|record|weigh|continue|start|do|walk|wear|change|exercise|practi[sc]e|keep"
    r"|increase|reduce)"
)
# An order that leaves its medicine unnamed: "Take one tablet…", "Use it…", "Two puffs…"
UNNAMED = re.compile(
    rf"(?i)(?:please |you (?:should|must|will) )?(?:(?:take|use|apply|inject|inhale|continue(?: taking)?) )?"
    rf"(?:(?:it|this|them|these|{'|'.join(COUNTS)}|half(?: a)?|the|[\d.]+) ?)?"
    r"(?:(?:tablet|capsule|pill|puff|drop|sachet|dose|spray|unit|microgram)s? |(?:mg|mcg|ml|iu) )?"
    r"(?:(?:is|are|should|must|to|be|taken|used|thinly|orally|by mouth) )*"
    r"(?:every|each|once|twice|daily|weekly|nightly|at|in|on|with|before|after|(?:\w+ )?times)\b"
)
FOLLOW_UP = re.compile(
    r"(?i)\b(?:follow[- ]?up|repeat|re-?check|re-?test|review|return|come back|see (?:you|her|him)"
    r"|book|refer(?:ral)?"
    r"|(?:next|your) (?:\w+ )?(?:appointment|visit|check-?up|scan|dose|test)|booster|is due|scheduled)\b"
)
AHEAD = re.compile(r"(?i)\b(?:please|should|will|needs?|recommend\w*|advis\w+|due|next)\b|^(?:book|repeat)")
AS_NEEDED = re.compile(r"(?i)\b(?:prn|(?:as|if|when) (?:needed|required|necessary))\b")
# Not to be done, or no longer done: a reminder would say the opposite.
NOT_ON_A_SCHEDULE = re.compile(
    r"(?i)\b(?:no|not|never|don['’]t|avoid|stop\w*|discontinu\w+|ceased?|previous\w*|formerly"
    r"|used to|was taking"
    r"|allerg\w+|maximum|up to|cancell?ed|struck out)\b"
)


@dataclass(frozen=True)
class Instruction:
    kind: Literal["medicine", "routine", "follow-up"]
    text: str
    quote: Excerpt
    given: Day | None
    due: Day | None = None  # of a follow-up
    ends: Day | None = None  # of a course

    @property
    def doses(self) -> dict[str, str]:
        return doses_in(self.text)

    @property
    def key(self) -> str:
        """Short enough to type."""
        return f"{zlib.crc32(f'{self.quote.source.document} {self.quote.start}'.encode()):08x}"[:6]


def doses_in(text: str) -> dict[str, str]:
    """By medicine."""
    named = ((name, dose) for name, dose in DOSE.findall(text.lower()) if not NO_MEDICINE.fullmatch(name))
    return {name: re.sub(r"(?<=\d) ?(?=[^\d.,])", " ", dose, count=1) for name, dose in named}


def instructions(papers: Iterable[Paper]) -> list[Instruction]:
    """The newest record's first."""
    dated = sorted(papers, key=lambda paper: paper.day.on.toordinal() if paper.day else 0, reverse=True)
    return [found for paper in dated for statement in joined(paper) if (found := _instruction(statement))]


def joined(paper: Paper) -> Iterator[Statement]:
    """Its statements. An order that names no medicine is one with the sentence before it, which does."""
    held: Statement | None = None
    for one in paper.statements:
        if held and _goes_with(one, held, paper.whole.slice(held.quote.end, one.quote.start).text):
            quote = paper.whole.slice(held.quote.start, one.quote.end)
            held = replace(held, quote=quote, days=held.days + one.days, bare=f"{held.bare} {one.bare}")
            continue
        if held:
            yield held
        held = one
    if held:
        yield held


def _goes_with(order: Statement, before: Statement, gap: str) -> bool:
    if gap.count("\n") > 1 or not UNNAMED.match(order.text) or not rhythm_of(order.text):
        return False
    is_named = DOSE.search(order.text)
    medicines = doses_in(before.text) or MEDICINE.findall(before.text.lower())
    return bool(medicines) and len(doses_in(before.text)) < 2 and not is_named and not rhythm_of(before.text)


def _instruction(statement: Statement) -> Instruction | None:
    text, given = statement.text, statement.under
    if NOT_ON_A_SCHEDULE.search(f"{statement.heading} {text}") or AS_NEEDED.search(text):
        return None
    if rhythm_of(text) and ((is_dosed := DOSE.search(text)) or ORDER.search(text)):
        kind: Literal["medicine", "routine"] = "medicine" if is_dosed else "routine"
        if statement.days and UNTIL.search(text):
            return Instruction(kind, text, statement.quote, given, ends=statement.days[-1])
        given = statement.days[0] if statement.days else given
        return Instruction(kind, text, statement.quote, given, ends=_after(given, LASTING.search(text)))
    later = next((day for day in statement.days if not given or day.on > given.on), None)
    within = WITHIN.search(text)
    if FOLLOW_UP.search(text) and (later or within or AHEAD.search(text)) and not text.endswith(":"):
        return Instruction("follow-up", text, statement.quote, given, due=later or _after(given, within))
    return None


def _after(day: Day | None, span: re.Match[str] | None) -> Day | None:
    """As doubtful as the day that it is counted from."""
    if not day or not span:
        return None
    count = int(span[1]) if span[1].isdigit() else COUNTS[span[1].lower()]
    step = relativedelta(**{f"{span[2].lower()}s": count})  # type: ignore[arg-type]
    return replace(day, on=day.on + step, otherwise=tuple(other + step for other in day.otherwise))
