"""Makes a follow-up question stand alone, so that it can be searched for."""

from dataclasses import dataclass

from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.settings import Language
from psos.core.door import Value
from psos.core.sources import Labelled
from psos.text.terms import words

ANSWER_CHARS = 200


@dataclass(frozen=True)
class Exchange:
    question: str
    answer: Labelled
    agent: str = ""  # that gave it, and alone may see it again


def leans_on_context(language: Language, question: str) -> bool:
    said = words(question)
    continues = not language.continuations.isdisjoint(said[:1]) or said[1:2] == ["about"]  # "What about…"
    return (
        continues
        or not language.references.isdisjoint(said)
        or not language.content(question)
        or len(said) < 3
    )


def standing_alone(inquiry: Inquiry, question: str, last: Exchange) -> str:
    answer = Labelled(last.answer.text[:ANSWER_CHARS], last.answer.documents)
    values: dict[str, Value] = {
        "earlier": Labelled(last.question, answer.documents),
        "answer": answer,
        "question": question,
    }
    rewritten = inquiry.door.generate("follow_up", values).text
    content = inquiry.settings.language.content
    asked, written = set(content(question)), set(content(rewritten))
    pointing = set(
        content(" ".join(inquiry.settings.language.references | inquiry.settings.language.continuations))
    )
    # It may bring in words from the last exchange. It may not drop the question's own, or invent.
    faithful = (
        asked - pointing <= written
        and len(written - asked - set(content(f"{last.question} {answer.text}"))) <= 1
    )
    return rewritten if written and faithful else f"{last.question} {question}"
