"""What the owner can do at their turn, and how they say it."""

import re

from psos.agents.tasks.practice import examiner
from psos.core.learning.exercise import MOST_ANSWER_CHARS
from psos.core.tasks.assignment import Assignment, Call, Move
from psos.core.tasks.task import Mode
from psos.errors import PsosError

COURTESY = re.compile(
    r"^(?:(?:ok(?:ay)?|please|now|(?:can|could|may|would) (?:you|i(?: have| get)?)),? )+|,? please$"
)
CALLS = {
    Call.CHECK: r"(i('m| am|'ve| have)? )?(all )?(done|finished|ready|did it)(,? check( it)?)?"
    r"|check( it| this| that| again| now| my (work|answer))?|hand (it )?in",
    Call.HINT: r"((give me|i need|i want|i'd like) )?(an? |another |one more |the next )?(hint|clue)"
    r"|help( me)?|(i'm |i am )?stuck",
    Call.SHOW: r"show( me)?( how| the (answer|solution))?"
    r"|((tell|give) me|what's|what is) the (answer|solution)",
    Call.GIVE_UP: r"(i )?give up|skip( it| this( step)?)?|i (don't|do not) know|no idea",
    Call.RIGHT: r"(yes,? )?(i was|i am|i'm|mine is|it is|it's|it was) (right|correct|done)",
    Call.WRONG: r"(no,? )?(not yet|(i was|it is|it's|it was) (wrong|not right|not done))",
}
VERDICTS = {Call.RIGHT: r"y|yes|yep|right|correct|done", Call.WRONG: r"n|no|nope|wrong"}
# "204, 80% sure", but not an answer of "80%"
HOW_SURE = re.compile(r"(?i)[,;.(\s]*(?:i['’]m |i am )?(?<![\d.])(\d{1,3}) ?% (?:sure|confident|certain)\W*$")
GUESS = re.compile(r"(?i)(?:is it |maybe )?([-$£€]?\d[\d.,]*(?: ?[^\s\d?]+)?) ?\?")  # "Is it 204?"
PERCENTAGE = re.compile(r"(?i)(?:about )?(\d*[.,]?\d+) ?(%|percent)?(?: sure| confident)?\W*")


def called(text: str, assignment: Assignment) -> Call | None:
    """None if the words are no more than an answer."""
    said = COURTESY.sub("", " ".join(text.lower().replace("’", "'").split()).strip(".!?"))
    for calls in (VERDICTS if assignment.awaits == "verdict" else {}, CALLS):
        if call := next((call for call, cue in calls.items() if re.fullmatch(cue, said)), None):
            return call
    return None


def is_a_move(message: str, assignment: Assignment) -> bool:
    """Whether a chat message is plainly for the task, though it may read as a question or an order."""
    return bool(called(message, assignment) or HOW_SURE.search(message) or GUESS.fullmatch(message.strip()))


def move_in(text: str, assignment: Assignment) -> Move:
    sure = HOW_SURE.search(text)
    rest, stated = (text[: sure.start()], confidence_in(f"{sure[1]}%")) if sure else (text, None)
    if call := called(rest, assignment):
        return Move(call=call, confidence=stated)
    if assignment.awaits == "confidence":
        return Move(call=Call.CHECK, confidence=confidence_in(rest) if stated is None else stated)
    guess = GUESS.fullmatch(rest.strip())
    return Move(call=Call.CHECK, answer=guess[1] if guess else rest, confidence=stated)


def confidence_in(text: str) -> float:
    """From 80, 80% or 0.8."""
    if found := PERCENTAGE.fullmatch(text.strip()):
        number = float(found[1].replace(",", "."))
        is_share = not (found[2] or found[1].isdigit()) and number <= 1
        if number <= 100:
            return number if is_share else number / 100
    raise PsosError("Say how sure you are as a percentage, from 0 to 100.")


def require_allowed(mode: Mode, assignment: Assignment, move: Move) -> None:
    if len(move.answer) > MOST_ANSWER_CHARS:
        raise PsosError(
            f"An answer has at most {MOST_ANSWER_CHARS:,} characters. Save longer work as a file."
        )
    if move.confidence is not None and not 0 <= move.confidence <= 1:
        raise PsosError("Say how sure you are as a percentage, from 0 to 100.")
    if mode is Mode.EXAMINER:
        examiner.require_fair(assignment, move)
    if move.call is Call.HINT and mode is Mode.COACH:
        raise PsosError("A coach gives feedback afterwards, and no hints. Have your work checked so far.")
    if move.call is Call.SHOW and not assignment.has_solution:
        raise PsosError("I have no answer of my own to show for this.")
    may_judge = assignment.awaits == "verdict" or (move.call is Call.RIGHT and assignment.misses > 0)
    if move.call in (Call.RIGHT, Call.WRONG) and not may_judge:
        raise PsosError("Have your work checked first.")
