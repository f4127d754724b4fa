"""Questions across documents. Each part is answered by itself, so no figure can move to another's source."""

from collections.abc import Callable, Sequence
from functools import partial

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.evidence import gather
from psos.agents.answering.facts import answer_fact
from psos.agents.answering.inquiry import Inquiry, cited, marks
from psos.agents.answering.settings import logistic
from psos.core.sources import Source
from psos.text.terms import terms

MOST_PARTS = 5
MOST_DOCUMENTS = 8
WIDE_SEARCH = 80

Part = tuple[str, Callable[[], Answer]]  # a label, and the work


def across_documents(inquiry: Inquiry, question: str) -> Answer:
    language, quiet = inquiry.settings.language, Inquiry(inquiry.door)
    if topic := language.mentions.search(question):
        return _from_each(inquiry, topic[1], partial(_mention, quiet))
    plain, for_each = language.every_document.subn("", question)
    questions = [plain.strip()] if for_each else _split(inquiry, question)
    if len(questions) == 1:
        return _from_each(inquiry, questions[0], partial(_fact, quiet))
    return _together(inquiry, [(part, partial(_fact, quiet, part)) for part in questions], show_declined=True)


def _split(inquiry: Inquiry, question: str) -> list[str]:
    """Parts that share no word with the question are the model's invention."""
    inquiry.door.watch.report("Taking the question apart")
    content = inquiry.settings.language.content
    lines = map(str.strip, inquiry.door.generate("split", {"question": question}).text.splitlines())
    parts = [line for line in lines if line.endswith("?") and set(content(line)) & set(content(question))]
    return list(dict.fromkeys(parts))[:MOST_PARTS] or [question]


def _from_each(inquiry: Inquiry, question: str, answer: Callable[[str, Source], Answer]) -> Answer:
    wanted = set(inquiry.settings.language.content(question))
    passages = [found.passage for found in inquiry.door.search(question, WIDE_SEARCH).passages]
    sources = list(
        dict.fromkeys(p.source for p in passages if wanted & set(terms(f"{p.source.title} {p.text}")))
    )
    parts = [(f"{source.name}:", partial(answer, question, source)) for source in sources[:MOST_DOCUMENTS]]
    whole = _together(inquiry, parts, show_declined=False)
    if len(sources) <= MOST_DOCUMENTS:
        return whole
    return whole.but(
        note=f"Only the {MOST_DOCUMENTS} best-matching documents were read. More may bear on it."
    )


def _fact(inquiry: Inquiry, question: str, *within: Source) -> Answer:
    return answer_fact(inquiry, gather(inquiry, question, within))


def _mention(inquiry: Inquiry, topic: str, source: Source) -> Answer:
    sentences = [sentence for lead in gather(inquiry, topic, [source]).leads for sentence in lead.sentences]
    limits = inquiry.settings.evidence
    for sentence in sentences:
        if sentence.coverage >= limits.mentioned or sentence.relevance >= limits.relevant:
            confidence = max(0.9 * sentence.coverage, logistic(sentence.relevance / 3))
            quote = sentence.excerpt
            return Answer(
                status=Status.ANSWERED,
                text=f"“{quote.text}”",
                citations=cited([quote]),
                confidence=confidence,
            )
    return inquiry.declined()


def _together(inquiry: Inquiry, parts: Sequence[Part], show_declined: bool) -> Answer:
    whole, shown = Answer(), list[tuple[str, Answer]]()
    for done, (label, work) in enumerate(parts):
        inquiry.door.watch.report("Reading", done, len(parts))
        if (answer := work()).status is Status.ANSWERED or show_declined:
            shown.append((label, answer))
            citations = list(dict.fromkeys(citation for _, part in shown for citation in part.citations))
            lines = (
                f"• {name} {part.text} {marks(part.citations, citations)}".strip() for name, part in shown
            )
            inquiry.show(whole := Answer(text="\n".join(lines), citations=tuple(citations)))
    confidences = [part.confidence for _, part in shown if part.status is Status.ANSWERED]
    return (
        whole.but(status=Status.ANSWERED, confidence=min(confidences)) if confidences else inquiry.declined()
    )
