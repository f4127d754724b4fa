"""Answers of several sentences. Each is confirmed, replaced by its source's own words, or dropped."""

import re
from collections.abc import Sequence
from itertools import groupby

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, reaching
from psos.agents.answering.fact_check import Verdict, fact_check
from psos.agents.answering.inquiry import Inquiry, cited, marks, quoted
from psos.core.door import Value
from psos.core.sources import Excerpt
from psos.text.counting import counted
from psos.text.sentences import sentences

PROMPT_CHARS = 1500
LIST_MARK = re.compile(r"^\s*(?:[-*•#]+|\d+[.)])\s+|\*\*", re.MULTILINE)
QUOTE_CONFIDENCE = 0.9
FALLBACK_QUOTES = 3


def explain(inquiry: Inquiry, evidence: Evidence) -> Answer:
    leads = reaching(inquiry, evidence, inquiry.settings.evidence.relevant)[:3]
    if not leads:
        return inquiry.declined()
    passages = [leads[0].passage]
    for lead in leads[1:]:
        if sum(len(passage.text) for passage in (*passages, lead.passage)) <= PROMPT_CHARS:
            passages.append(lead.passage)
    return write(inquiry, "explain", evidence.question, passages, [lead.best.excerpt for lead in leads])


def write(
    inquiry: Inquiry, program: str, question: str, passages: Sequence[Excerpt], key: Sequence[Excerpt]
) -> Answer:
    """`key` are the best of their sentences: shown at once, and the answer if no claim holds."""
    material = [sentence for passage in passages for sentence in passage.sentences()]
    door = inquiry.door
    inquiry.show(draft := Answer(citations=cited(key[:1])))
    door.watch.report("Reading")
    values: dict[str, Value] = {"text": quoted(material, "\n"), "question": question}
    reply = door.generate(program, values, lambda partial: inquiry.show(draft.but(text=partial.text)))
    text = LIST_MARK.sub("", reply.text)
    claims = [text[start:end] for start, end in sentences(text) if not text[start:end].endswith(":")]
    if reply.cut:
        del claims[-1:]

    kept: list[tuple[str, tuple[Excerpt, ...], float]] = []
    revised = 0
    for done, claim in enumerate(claims):
        door.watch.report("Checking each claim", done, len(claims))
        check = fact_check(inquiry, claim, material)
        if check.verdict is Verdict.CONFIRMED:
            kept.append((claim, check.quotes, check.confidence))
            continue
        revised += 1
        used = {quote for _, quotes, _ in kept for quote in quotes}
        kept += [_verbatim(quote) for quote in check.quotes if quote not in used]
    kept = list(dict.fromkeys(kept)) or [_verbatim(quote) for quote in key[:FALLBACK_QUOTES]]
    joined = _joined({quote for _, own, _ in kept for quote in own}, passages)
    quotes = list(dict.fromkeys(joined[quote] for _, own, _ in kept for quote in own))
    lines = [f"{claim} {marks([joined[quote] for quote in own], quotes)}" for claim, own, _ in kept]
    return Answer(
        status=Status.ANSWERED,
        text="\n".join(line.strip() for line in lines),
        citations=cited(quotes),
        confidence=sum(confidence for _, _, confidence in kept) / len(kept),
        note=f"The check replaced or dropped {counted(revised, 'sentence')} of the draft." if revised else "",
    )


def _joined(quotes: set[Excerpt], passages: Sequence[Excerpt]) -> dict[Excerpt, Excerpt]:
    """Sentences that follow each other make one citation."""
    joined = {quote: quote for quote in quotes}
    for passage in passages:
        for is_quoted, group in groupby(passage.sentences(), quotes.__contains__):
            if is_quoted and (run := list(group)):
                joined |= dict.fromkeys(run, passage.slice(run[0].start, run[-1].end))
    return joined


def _verbatim(quote: Excerpt) -> tuple[str, tuple[Excerpt, ...], float]:
    return f"“{quote.text}”", (quote,), QUOTE_CONFIDENCE
