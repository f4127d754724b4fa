"""“Check this”: puts an answer through the grounded tower, against the owner's library."""

from psos.agents.answering.answer import Status
from psos.agents.answering.fact_check import Verdict
from psos.agents.evolution.tower import Tower, climb
from psos.app.asking import MAX_MESSAGE_CHARS, MAX_QUESTION_CHARS
from psos.app.chatting.talk import Turn
from psos.app.doors import Doors
from psos.core.evaluation.fitness import preset_named
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

CHECKABLE = (Status.ANSWERED, Status.UNVERIFIED, Status.STOPPED)
HEADLINES = {
    Verdict.CONFIRMED: "Your documents confirm it",
    Verdict.REFUTED: "Your documents say otherwise",
    Verdict.INCONCLUSIVE: "Not established",
}


def check(
    doors: Doors,
    question: str,
    answer: str,
    scope: Scope,
    watch: Watch,
    preset: str = "general",
    agent: str = "",
) -> Tower:
    """It stores nothing. A statement needs no `question`."""
    if len(answer) > MAX_MESSAGE_CHARS or len(question) > MAX_QUESTION_CHARS:
        raise PsosError(
            f"Up to {MAX_MESSAGE_CHARS:,} characters are checked, with a question of {MAX_QUESTION_CHARS:,}."
        )
    question, answer = (text.strip().encode(errors="replace").decode() for text in (question, answer))
    chosen = preset_named(preset)
    doors.require_no_exam_on(f"{question} {answer}"[:MAX_QUESTION_CHARS], watch)
    return climb(doors.open(scope, watch, agent), question, answer, chosen)


def check_turn(doors: Doors, turn: Turn, scope: Scope, watch: Watch, preset: str = "general") -> Tower:
    if turn.answer.status not in CHECKABLE:
        raise PsosError("That message has no answer to check.")
    question = (turn.answer.understood_as or turn.question)[-MAX_QUESTION_CHARS:]
    return check(doors, question, turn.answer.text, scope, watch, preset, turn.answer.agent)
