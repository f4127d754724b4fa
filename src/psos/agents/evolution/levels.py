"""Three looks at one claim, each by a method of its own. None asks the chat model more than once."""

import re
from dataclasses import replace

from psos.agents.answering.answer import Status
from psos.agents.answering.evidence import Evidence, closest, reaching, setting
from psos.agents.answering.fact_check import NAME, Verdict, fact_check, is_copied
from psos.agents.answering.inquiry import Inquiry, quoted
from psos.agents.answering.pointing import point, same_answer
from psos.agents.answering.yes_no import answer_yes_or_no
from psos.agents.evolution.findings import NOTHING, Claim, Finding
from psos.core.sources import Excerpt, Labelled
from psos.text.terms import terms, words

VERDICTS = {"Yes": Verdict.CONFIRMED, "No": Verdict.REFUTED, "Unknown": Verdict.INCONCLUSIVE}
OPPOSITE = {Verdict.CONFIRMED: Verdict.REFUTED, Verdict.REFUTED: Verdict.CONFIRMED}
PASSAGES = 2
LEANING_WORDS = 3  # at the start of a sentence, where "it" stands for something in the one before
FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")


def ground(inquiry: Inquiry, claim: Claim, evidence: Evidence) -> Finding:
    """Level 0: the claim against the sentences that bear on it."""
    leads = reaching(inquiry, evidence, inquiry.settings.evidence.near)[:PASSAGES]
    if not leads:
        return NOTHING
    if claim.is_yes_or_no:
        answer = answer_yes_or_no(inquiry, evidence)
        said = answer.text if answer.status is Status.ANSWERED else "Unknown"
        return _signed(claim, Finding(VERDICTS[said], (leads[0].best.excerpt,)))
    sentences = [sentence for lead in leads for sentence in lead.passage.sentences()]
    if not claim.question:
        check = fact_check(inquiry, claim.text, sentences)
        return Finding(check.verdict, check.quotes)
    # That its words stand somewhere proves nothing. They must stand there as the answer to this question.
    ranked = [*(sentence.excerpt for lead in leads for sentence in lead.sentences), *sentences]
    if quote := next((sentence for sentence in ranked if is_copied(claim.text, sentence.text)), None):
        return _judged(inquiry, claim, (quote,))
    check = fact_check(inquiry, claim.whole, sentences)
    return Finding(check.verdict, check.quotes)


def monitor(inquiry: Inquiry, claim: Claim, evidence: Evidence, below: Finding) -> Finding:
    """Level 1: would another method, which is not told the verdict, find the same?"""
    if not (lead := closest(inquiry, evidence)):
        return NOTHING
    quotes = below.quotes or (lead.best.excerpt,)
    for own in () if claim.question else (quotes, (lead.best.excerpt,)):
        if plain := _on_its_face(inquiry, claim.text, quoted(own).text):
            return Finding(plain, own)
    if not claim.question or claim.is_yes_or_no or not evidence.english:
        return _judged(inquiry, claim, quotes)
    pointing = point(inquiry, evidence)
    if not pointing or pointing.best.margin < inquiry.settings.evidence.dissent_margin:
        return Finding(Verdict.INCONCLUSIVE, quotes)
    for pointer in (pointing.best, *pointing.dissent):
        if same_answer(pointer.span.text, claim.text):
            return Finding(Verdict.CONFIRMED, (pointer.quote,))
    return Finding(Verdict.REFUTED, (pointing.best.quote,), pointing.best.span.text.strip(" ,;:."))


def judge(inquiry: Inquiry, claim: Claim, monitoring: Finding) -> Finding:
    """Level 2: does the monitor's own evidence bear out what it says?"""
    if not monitoring.quotes:
        return NOTHING
    if monitoring.instead:
        rival = _judged(inquiry, replace(claim, text=monitoring.instead), monitoring.quotes)
        return (
            monitoring if rival.verdict is Verdict.CONFIRMED else Finding(Verdict.INCONCLUSIVE, rival.quotes)
        )
    question = claim.question if claim.is_yes_or_no else f"Is this true? {claim.whole}"
    values: dict[str, str | Labelled] = {"text": _shown(monitoring.quotes), "question": question}
    said = inquiry.door.choose("yes_no", values, tuple(VERDICTS)).best
    return _signed(claim, Finding(VERDICTS[said], monitoring.quotes))


def bound(inquiry: Inquiry, claim: Claim, finding: Finding) -> Finding:
    """No model's word confirms a figure that its quotes lack, or refutes a statement made of their words."""
    if finding.verdict is Verdict.CONFIRMED and not claim.question:
        quotes = _saying_it_whole(inquiry, claim.text, finding.quotes)
        return Finding(Verdict.CONFIRMED, quotes) if quotes else Finding(Verdict.INCONCLUSIVE, finding.quotes)
    there, language = _shown(finding.quotes).text if finding.quotes else "", inquiry.settings.language
    if finding.verdict is Verdict.CONFIRMED:
        holds = figures(claim.text) <= figures(there)
    else:
        is_reworded = set(language.content(claim.text)) <= set(terms(there))
        negated = {language.negations.isdisjoint(words(text)) for text in (claim.text, there)}
        holds = bool(claim.question) or not is_reworded or len(negated) > 1
    return finding if holds else Finding(Verdict.INCONCLUSIVE, finding.quotes)


def figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in FIGURE.findall(text)}


def _saying_it_whole(inquiry: Inquiry, statement: str, quotes: tuple[Excerpt, ...]) -> tuple[Excerpt, ...]:
    """One sentence, with the one before if it leans on that. From two, a falsehood can be spliced."""
    language = inquiry.settings.language
    said, capitalised = set(language.content(statement)), " ".join(quote.text for quote in quotes)
    names = said & set(terms(" ".join(NAME.findall(f"{statement}, {capitalised}"))))
    for at, quote in enumerate(quotes):
        leans = at > 0 and not language.references.isdisjoint(words(quote.text)[:LEANING_WORDS])
        there = _shown(own := quotes[at - leans : at + 1]).text
        held = said & set(terms(there))
        is_most = len(held) >= inquiry.settings.checking.mostly_there * len(said)
        if is_most and names <= held and figures(statement) <= figures(there):
            return own
    return ()


def _on_its_face(inquiry: Inquiry, statement: str, quote: str) -> Verdict | None:
    """It is the quote, or is but for a "not" or a figure. A small model overlooks both."""
    language, said, there = inquiry.settings.language, words(statement), words(quote)
    if said == there:
        return Verdict.CONFIRMED
    affirmed = [" ".join(word for word in side if word not in language.negations) for side in (said, there)]
    is_denied = is_copied(affirmed[0], affirmed[1]) and not is_copied(" ".join(said), " ".join(there))
    is_about_it = set(language.content(FIGURE.sub(" ", statement))) <= set(terms(quote))
    # With a second figure of its own, it may be about another year or another flat.
    own, lacking = figures(statement) - figures(quote), figures(quote) - figures(statement)
    is_other_figure = is_about_it and len(own) == 1 and lacking
    return Verdict.REFUTED if is_denied or is_other_figure else None


def _judged(inquiry: Inquiry, claim: Claim, quotes: tuple[Excerpt, ...]) -> Finding:
    stated = f"{claim.question} {'Yes' if claim.is_yes_or_no else claim.text}".strip()
    said = inquiry.door.choose("weigh_claim", {"text": _shown(quotes), "claim": stated}, tuple(VERDICTS)).best
    return _signed(claim, Finding(VERDICTS[said], quotes))


def _signed(claim: Claim, finding: Finding) -> Finding:
    """What confirms a yes refutes a no."""
    if not claim.is_yes_or_no or words(claim.text) == ["yes"]:
        return finding
    return replace(finding, verdict=OPPOSITE.get(finding.verdict, finding.verdict))


def _shown(quotes: tuple[Excerpt, ...]) -> Labelled:
    return replace(text := quoted(quotes), text=f"{setting(quotes[0])}: {text.text}")
