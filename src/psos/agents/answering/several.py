"""Questions across documents. Each part is answered by itself, so no figure can move to another's source."""

from dataclasses import dataclass

from psos.agents.answering.answer import Answer, Citation, Status
from psos.agents.answering.evidence import Evidence, gather, on_subject
from psos.agents.answering.facts import answer_fact
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.settings import logistic
from psos.core.sources import Source
from psos.text.terms import terms

MOST_PARTS = 5
MOST_DOCUMENTS = 6
WIDE_SEARCH = 40


@dataclass(frozen=True)
class _Part:
    label: str
    answer: Answer


def across_documents(inquiry: Inquiry, question: str) -> Answer:
    inquiry.door.watch.report("Taking the question apart")
    questions, left_out = _split(inquiry, question), 0
    work: list[tuple[str, str, Source | None]]
    if len(questions) > 1:
        work = [(part, part, None) for part in questions]
    else:
        sources = _sources(inquiry, questions[0])
        work = [(source.name, questions[0], source) for source in sources[:MOST_DOCUMENTS]]
        left_out = len(sources) - len(work)
    quiet, parts = Inquiry(inquiry.door), []
    for done, (label, asked, source) in enumerate(work):
        inquiry.door.watch.report("Reading", done, len(work))
        evidence = gather(quiet, asked, [source] if source else [])
        answer = _from_one_document(quiet, evidence) if source else answer_fact(quiet, evidence)
        if answer.status is Status.ANSWERED or not source:
            parts.append(_Part(label if not source else f"{label}:", answer))
            inquiry.show(_joined(parts))
    answered = [part.answer for part in parts if part.answer.status is Status.ANSWERED]
    if not answered:
        return inquiry.declined()
    note = (
        f"Only the {MOST_DOCUMENTS} best-matching documents were read; {left_out} more may bear on it."
        if left_out
        else ""
    )
    return _joined(parts).but(
        status=Status.ANSWERED, confidence=min(a.confidence for a in answered), note=note
    )


def _split(inquiry: Inquiry, question: str) -> list[str]:
    """Parts that share no word with the question are the model's invention."""
    content = inquiry.settings.language.content
    lines = inquiry.door.generate("split", {"question": question}).text.splitlines()
    parts = [
        line.strip()
        for line in lines
        if line.strip().endswith("?") and set(content(line)) & set(content(question))
    ]
    return list(dict.fromkeys(parts))[:MOST_PARTS] or [question]


def _sources(inquiry: Inquiry, question: str) -> list[Source]:
    """Best first: the documents whose best passage holds a term of the question."""
    wanted = set(inquiry.settings.language.content(question))
    passages = [found.passage for found in inquiry.door.search(question, WIDE_SEARCH).passages]
    return list(
        dict.fromkeys(p.source for p in passages if wanted.intersection(terms(f"{p.source.title} {p.text}")))
    )


def _from_one_document(inquiry: Inquiry, evidence: Evidence) -> Answer:
    """Its short answer or, for a question such as "Which files mention…", its best sentence."""
    answer = answer_fact(inquiry, evidence)
    if answer.status is Status.ANSWERED or not evidence.leads:
        return answer
    best = evidence.leads[0].best
    if not on_subject(inquiry, evidence, best):
        return answer
    quote = Citation.of(best.excerpt)
    return Answer(
        status=Status.ANSWERED,
        text=f"“{quote.quote}”",
        citations=(quote,),
        confidence=logistic(best.relevance / 3),
    )


def _joined(parts: list[_Part]) -> Answer:
    citations = list(dict.fromkeys(citation for part in parts for citation in part.answer.citations))
    lines = []
    for part in parts:
        marks = "".join(
            f"[{citations.index(citation) + 1}]" for citation in part.answer.citations if len(citations) > 1
        )
        lines.append(f"• {part.label} {part.answer.text} {marks}".strip())
    return Answer(text="\n".join(lines), citations=tuple(citations))
