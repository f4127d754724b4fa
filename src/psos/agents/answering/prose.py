"""Answers of several sentences. Each is confirmed, replaced by its source's own words, or dropped."""

import re
from collections.abc import Sequence

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import Evidence, on_subject
from psos.agents.answering.fact_check import Verdict, fact_check
from psos.agents.answering.inquiry import Inquiry, cited, quoted
from psos.core.door import Value
from psos.core.sources import Excerpt
from psos.text.counting import counted
from psos.text.sentences import sentences

PROMPT_CHARS = 1500
LIST_MARK = re.compile(r"^\s*(?:[-*•#]+|\d+[.)])\s+|\*\*", re.MULTILINE)
QUOTE_CONFIDENCE = 0.9
FALLBACK_QUOTES = 3


def explain(inquiry: Inquiry, evidence: Evidence) -> Answer:
    leads = [lead for lead in evidence.leads[:3] if on_subject(inquiry, evidence, lead.best)]
    if not leads:
        return inquiry.declined()
    material: list[Excerpt] = []
    for lead in leads:
        if not material or sum(len(s.text) for s in material) + len(lead.passage.text) <= PROMPT_CHARS:
            material += lead.passage.sentences()
    return write(inquiry, "explain", evidence.question, material, [lead.best.excerpt for lead in leads])


def write(
    inquiry: Inquiry, program: str, question: str, material: Sequence[Excerpt], key: Sequence[Excerpt]
) -> Answer:
    """`key` are the best of the material: shown at once, and the answer if no claim holds."""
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
    quotes = list(dict.fromkeys(quote for _, quotes, _ in kept for quote in quotes))
    lines = (
        f"{claim} {''.join(f'[{quotes.index(quote) + 1}]' for quote in own if len(quotes) > 1)}"
        for claim, own, _ in kept
    )
    return Answer(
        status=Status.ANSWERED,
        text="\n".join(line.strip() for line in lines),
        citations=cited(quotes),
        confidence=sum(confidence for _, _, confidence in kept) / len(kept),
        note=f"The check replaced or dropped {counted(revised, 'sentence')} of the draft." if revised else "",
    )


def _verbatim(quote: Excerpt) -> tuple[str, tuple[Excerpt, ...], float]:
    return f"“{quote.text}”", (quote,), QUOTE_CONFIDENCE
