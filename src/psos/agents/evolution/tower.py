"""The grounded tower: an answer is checked, the check is monitored, and the monitoring is judged."""

from collections.abc import Sequence
from enum import StrEnum

from psos.agents.answering.answer import Status
from psos.agents.answering.evidence import Evidence, gather
from psos.agents.answering.fact_check import Verdict
from psos.agents.answering.inquiry import Inquiry, cited
from psos.agents.answering.routing import Kind, kinds_of
from psos.agents.answering.tables.totals import from_tables
from psos.agents.evolution.findings import Claim, Finding, claims_in
from psos.agents.evolution.levels import bound, figures, ground, judge, monitor
from psos.core.door import Door
from psos.core.evaluation.fitness import Preset
from psos.core.sources import Citation
from psos.errors import PsosError
from psos.records import Record
from psos.text.counting import counted

MOST_CLAIMS = 8
MOST_CLAIM_CHARS = 600


class End(StrEnum):
    FIXED_POINT = "fixed point"  # a level found what the one below had
    CYCLE = "cycle"  # level 2 went back to what level 0 had found
    TOP = "level 2"
    UNCHECKED = "unchecked"


class Checked(Record):
    claim: str
    verdict: Verdict = Verdict.INCONCLUSIVE
    levels: tuple[Verdict, ...] = ()
    end: End = End.UNCHECKED
    citations: tuple[Citation, ...] = ()
    correction: str = ""
    rival: str = ""  # of an unsettled short answer: another that the documents bear out

    @property
    def revised(self) -> str:
        if self.verdict is Verdict.INCONCLUSIVE:
            return f"{self.claim} [not established]"
        return self.claim if self.verdict is Verdict.CONFIRMED else self.correction


class Gap(Record):
    claims: tuple[str, ...]  # that cannot be established
    why: str
    needs: str  # the evidence that would settle them


class Tower(Record):
    response: str
    description: str  # of itself, put together from the record of the levels
    closed: bool
    gap: Gap | None
    verdict: Verdict
    claims: tuple[Checked, ...]


def climb(door: Door, question: str, answer: str, preset: Preset) -> Tower:
    if not (claims := claims_in(answer, question)):
        raise PsosError("There is no statement in that to check.")
    inquiry, documents, checked = Inquiry(door), door.count(), []
    for done, claim in enumerate(claims):
        door.watch.report("Checking", min(done, MOST_CLAIMS), min(len(claims), MOST_CLAIMS))
        fits = documents and done < MOST_CLAIMS and len(claim.text) <= MOST_CLAIM_CHARS
        checked.append(_checked(inquiry, claim) if fits else Checked(claim=claim.text))
    verdicts = {one.verdict for one in checked}
    return Tower(
        response="\n".join(dict.fromkeys(one.revised for one in checked)),
        description=_described(checked, f"{counted(documents, 'document')} in {', '.join(door.domains)}"),
        closed=all(one.end is End.FIXED_POINT for one in checked),
        gap=_gap(checked, preset),
        verdict=next(v for v in (Verdict.REFUTED, Verdict.INCONCLUSIVE, Verdict.CONFIRMED) if v in verdicts),
        claims=tuple(checked),
    )


def settled(levels: Sequence[Verdict]) -> tuple[Verdict, End]:
    """A verdict needs two levels in a row. What one confirms and another refutes stays open."""
    if levels[-1] is not levels[-2]:
        return Verdict.INCONCLUSIVE, End.CYCLE if levels[-1] is levels[0] else End.TOP
    is_disputed = Verdict.CONFIRMED in levels and Verdict.REFUTED in levels
    return Verdict.INCONCLUSIVE if is_disputed else levels[-1], End.FIXED_POINT


def _checked(inquiry: Inquiry, claim: Claim) -> Checked:
    evidence = gather(inquiry, claim.question or claim.text)
    if recalculated := _recalculated(inquiry, claim, evidence):
        return recalculated
    findings: list[Finding] = [bound(inquiry, claim, ground(inquiry, claim, evidence))]
    findings.append(bound(inquiry, claim, monitor(inquiry, claim, evidence, findings[0])))
    if findings[1].verdict is not findings[0].verdict:
        findings.append(bound(inquiry, claim, judge(inquiry, claim, findings[1])))
    verdict, end = settled(levels := tuple(finding.verdict for finding in findings))
    return Checked(
        claim=claim.text,
        verdict=verdict,
        levels=levels,
        end=end,
        citations=cited(findings[-1].quotes),
        correction=findings[1].correction if verdict is Verdict.REFUTED else "",
        rival=findings[-1].instead if verdict is Verdict.INCONCLUSIVE else "",
    )


def _recalculated(inquiry: Inquiry, claim: Claim, evidence: Evidence) -> Checked | None:
    """A total stands in no sentence. Code works it out again, and no model need monitor that."""
    if not (claim.question and (said := figures(claim.text) - figures(claim.question))):
        return None
    total = from_tables(inquiry, evidence, sounds_like_one=Kind.TABLE in kinds_of(inquiry, claim.question))
    if not total or total.status is not Status.ANSWERED:
        return None
    verdict = Verdict.CONFIRMED if said <= figures(total.text) else Verdict.REFUTED
    if "\n" in total.text and claim.text not in total.text:  # it could be another line's figure
        verdict = Verdict.INCONCLUSIVE if verdict is Verdict.CONFIRMED else verdict
    return Checked(
        claim=claim.text,
        verdict=verdict,
        levels=(verdict,),
        end=End.FIXED_POINT,
        citations=total.citations,
        correction=total.text if verdict is Verdict.REFUTED else "",
    )


def _described(checked: Sequence[Checked], library: str) -> str:
    made = [one for one in checked if one.levels]
    disputed, left = sum(len(set(one.levels)) > 1 for one in made), len(checked) - len(made)
    parts = [f"I checked {counted(len(made), 'statement')} against {library}."]
    parts += [f"My checks differed on {disputed}, so I judged the monitoring too."] * bool(disputed)
    parts += [f"I left {left} unchecked."] * bool(left)
    return " ".join([*parts, "My checks can err, and so can the documents."])


def _gap(checked: Sequence[Checked], preset: Preset) -> Gap | None:
    if not (unsettled := [one for one in checked if one.verdict is Verdict.INCONCLUSIVE]):
        return None
    reasons = (
        "Not all of it could be checked."
        if not one.levels
        else "The closest passage does not settle it."
        if one.citations
        else preset.gap
        for one in unsettled
    )
    return Gap(
        claims=tuple(one.claim for one in unsettled),
        why=" ".join(dict.fromkeys(reasons)),
        needs=f"A plain statement of it in {preset.evidence} would settle it.",
    )
