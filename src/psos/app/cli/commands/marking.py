"""The `mark` command."""

from pydantic import Field

from psos.agents.learning.marking import marker
from psos.agents.learning.marking.languages import language_asked_for
from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.host import Host
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Mark, Verdict
from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.vault.library.library import Scope


class Handed(Record):
    """An answer that is handed in."""

    question: str = Field(max_length=MOST_ANSWER_CHARS)
    reference: str = Field(max_length=MOST_ANSWER_CHARS)
    answer: str = Field(max_length=MOST_ANSWER_CHARS)
    language: str = ""
    choices: tuple[str, ...] = Field((), max_length=8)
    tests: str = ""

    @property
    def exercise(self) -> Exercise:
        return Exercise(
            question=self.question,
            answer=self.reference,
            language=self.language or language_asked_for(self.question),
            choices=self.choices,
            tests=self.tests,
        )


def _marked(host: Host, handed: Handed, watch: Watch) -> Mark:
    if not handed.reference.strip():
        raise PsosError("The reference is empty, so there is nothing to mark against.")
    exercise = handed.exercise
    try:
        exact = marker.exactly(exercise, handed.answer)
    except marker.NoAnswer as refusal:
        return Mark(verdict=Verdict.INCORRECT, why=str(refusal))
    return exact or marker.mark(host.doors.for_study(Scope(), watch), exercise, handed.answer)


def mark(host: Host, call: Call) -> int:
    status = DONE
    for handed in call.records(call.args.item, Handed):
        if handed is None:
            status = FAILED
            continue
        try:
            given = _marked(host, handed, call.watch)
        except PsosError as error:
            if call.watch.cancelled:
                raise
            call.failure(error)
            status = FAILED
            continue
        text = f"{given.verdict} ({given.confidence:.0%}) {given.why}".strip()
        call.result(given.but(confidence=round(given.confidence, 3)), text)
    return status


COMMANDS = (
    Command(
        "mark",
        "mark an answer against a reference",
        (
            option(
                "item", help="a JSON object with question, reference and answer, or - to read one per line"
            ),
        ),
        mark,
    ),
)
