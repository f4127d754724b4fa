"""Picks the way to answer a question."""

from collections.abc import Sequence

from psos.agents.answering.answer import Answer, Show, Status
from psos.agents.answering.evidence import gather
from psos.agents.answering.facts import answer_fact
from psos.agents.answering.follow_up import Exchange, leans_on_context, standing_alone
from psos.agents.answering.inquiry import Inquiry
from psos.agents.answering.prose import explain
from psos.agents.answering.routing import Kind, kinds_of
from psos.agents.answering.several import across_documents
from psos.agents.answering.summaries import about, subject, summarise
from psos.agents.answering.tables.totals import from_tables
from psos.agents.answering.yes_no import answer_yes_or_no, wants_yes_or_no
from psos.core.door import Door
from psos.core.inference.jobs import Reply


class AnsweringAgent:
    def __init__(self, door: Door, show: Show = lambda draft: None) -> None:
        self._door, self._show = door, show

    def load(self) -> None:
        self._door.prepare("answer")

    def warm_up(self) -> None:
        question = "What is this?"
        self.load()
        self._door.embed([question])
        self._door.search(question, 1)
        self._door.rerank(question, [question])
        self._door.point(question, [question])

    def answer(self, question: str, history: Sequence[Exchange] = ()) -> Answer:
        """From the owner's documents only."""
        inquiry = Inquiry(self._door, self._show)
        if not self._door.count():
            return inquiry.declined().but(
                note=f"There are no documents in {', '.join(self._door.domains)} yet."
            )
        question = inquiry.settings.language.as_asked(question)
        last, understood = history[-1] if history else None, ""
        if (
            last
            and leans_on_context(inquiry.settings.language, question)
            and Kind.SUMMARY not in kinds_of(inquiry, question)
        ):
            alone = standing_alone(inquiry, question, last)
            question, understood = alone, "" if alone == question else alone
            inquiry = Inquiry(self._door, lambda draft: self._show(draft.but(understood_as=understood)))
        for kind in kinds_of(inquiry, question):
            if (answer := self._by_kind(inquiry, kind, question, last)).status is Status.ANSWERED:
                break
        return answer.but(understood_as=understood)

    def chat(self, message: str, history: Sequence[Exchange] = ()) -> Answer:
        """From the model alone, so nothing can be checked."""

        def draft(reply: Reply) -> Answer:
            notes = ["The oldest messages no longer fit the model's memory."] * bool(reply.dropped)
            notes += ["The reply reached its length limit."] * reply.cut
            return Answer(text=reply.text, reasoning=reply.reasoning, note=" ".join(notes))

        earlier = [(exchange.question, exchange.answer) for exchange in history if exchange.answer.text]
        reply = self._door.generate(
            "chat", {"message": message}, lambda partial: self._show(draft(partial)), history=earlier
        )
        return draft(reply).but(status=Status.UNVERIFIED)

    def _by_kind(self, inquiry: Inquiry, kind: Kind, question: str, last: Exchange | None) -> Answer:
        if kind is Kind.SUMMARY and (
            meant := subject(inquiry, question, last.answer.documents if last else ())
        ):
            return meant if isinstance(meant, Answer) else summarise(inquiry, meant)
        evidence = gather(inquiry, question)
        if kind is Kind.SEVERAL:  # "How much for each category?" may still be about one table
            return from_tables(inquiry, evidence, sounds_like_one=False) or across_documents(
                inquiry, question
            )
        if kind in (Kind.SUMMARY, Kind.EXPLANATION):
            answer = explain(inquiry, evidence)
            akin = kind is Kind.SUMMARY and answer.status is Status.DECLINED and about(inquiry, question)
            return summarise(inquiry, akin) if akin else answer
        if wants_yes_or_no(inquiry, evidence):
            return answer_yes_or_no(inquiry, evidence)
        return from_tables(inquiry, evidence, sounds_like_one=kind is Kind.TABLE) or answer_fact(
            inquiry, evidence
        )
