"""The tutor's next move. No reply leaves here until code has checked it for the answer."""

from collections.abc import Iterator, Sequence

from psos.agents.learning.tutor.bugs import first_bug
from psos.agents.learning.tutor.claims import first_false_claim
from psos.agents.learning.tutor.comparison import Comparison
from psos.agents.learning.tutor.fault import Fault, Kind
from psos.agents.learning.tutor.hints import STRATEGIES
from psos.agents.learning.tutor.missteps import first_misstep
from psos.agents.learning.tutor.secrecy import gives_away
from psos.agents.learning.tutor.settings import Settings, Tutoring, settings_of
from psos.agents.learning.tutor.situation import Situation
from psos.agents.learning.tutor.working import conclusion, steps
from psos.core.door import Door
from psos.core.learning.exercise import MOST_ANSWER_CHARS, Exercise, Form, Move, Try, Verdict
from psos.errors import PsosError
from psos.text.terms import words


def respond(door: Door | None, exercise: Exercise, tries: Sequence[Try]) -> Move:
    """The last of `tries` is a wrong answer, or one without an answer that calls for a hint."""
    if any(len(each.answer) > MOST_ANSWER_CHARS for each in tries):
        raise PsosError(f"An answer has at most {MOST_ANSWER_CHARS:,} characters.")
    settings = settings_of(door)
    attempts = [each for each in tries if _is_attempt(settings.tutoring, each)]
    compared = Comparison(exercise, attempts[-1].answer.strip() if attempts else "")
    is_fresh = bool(attempts) and attempts[-1] is tries[-1]
    fault = _fault(door if is_fresh else None, settings, compared, attempts[-1]) if attempts else None
    now = Situation(settings, compared, fault, tries)
    stalled = _has_stalled(now, attempts)
    said = [each.move.reply for each in tries if each.move]
    safe = (
        (core, Move(reply=reply, step=fault.step if fault and is_fresh else "", strategy=strategy))
        for strategy, core in _hints(now, stalled)
        for reply in _framed(now, strategy, core, stalled)
        if not gives_away(reply, exercise, compared.attempt)
    )
    worn = Move(reply="…")
    for core, move in safe:
        if not any(core in reply for reply in said):
            return move
        worn = move if move.reply not in said[-len(said) // 2 :] else worn
    return worn


def _is_attempt(tutoring: Tutoring, latest: Try) -> bool:
    return bool(latest.answer.strip()) and not tutoring.lost.fullmatch(latest.answer.strip())


def _fault(door: Door | None, settings: Settings, compared: Comparison, latest: Try) -> Fault:
    exercise, verdict = compared.exercise, latest.mark.verdict if latest.mark else None
    if verdict is Verdict.CORRECT:
        return Fault(Kind.NONE)
    if exercise.form is Form.PYTHON:
        return first_bug(exercise, latest.answer, latest.mark.why if latest.mark else "")
    if exercise.form is Form.NUMERIC:
        fault = first_misstep(compared)
    else:
        fault = first_false_claim(door, settings, exercise, compared.attempt)
    if fault.kind is Kind.NONE and verdict is Verdict.INCORRECT:
        return Fault(Kind.UNIT if exercise.form is Form.NUMERIC else Kind.SPELLING)
    return fault


def _is_lost(now: Situation) -> bool:
    tutoring = now.settings.tutoring
    latest = (" ".join((each.answer or each.said).split()) for each in now.tries[-1:])
    return any(tutoring.lost.fullmatch(tutoring.preamble.sub("", said) or said) for said in latest)


def _has_stalled(now: Situation, attempts: Sequence[Try]) -> bool:
    """They say that they are lost, give the same answer again, or keep missing."""
    if not attempts or attempts[-1] is not now.tries[-1]:
        return _is_lost(now)
    is_numeric = now.exercise.form is Form.NUMERIC
    *earlier, latest = (
        (is_numeric and conclusion(steps(each.answer), now.compared.given)) or words(each.answer)
        for each in attempts
    )
    return latest in earlier or len(attempts) >= now.settings.tutoring.misses_to_stall


def _hints(now: Situation, stalled: bool) -> Iterator[tuple[str, str]]:
    """Each strategy is used once, as a rule. A learner who has stalled is taken off the ladder."""
    tutoring = now.settings.tutoring
    used = {each.move.strategy for each in now.tries if each.move}
    if now.fault and now.fault.working and all(now.fault.step != e.move.step for e in now.tries if e.move):
        used.discard("ask")  # a wrong step that has not come up before
    rungs = [strategy for rung in tutoring.ladder if used.isdisjoint(rung) for strategy in rung]
    order = (*tutoring.other_ways, *rungs) if stalled else (*rungs, *tutoring.other_ways)
    order += tutoring.last_resorts
    if now.fault and now.fault.kind is Kind.NONE:
        order, used = ("ask",), set()
    for strategy in order:
        if strategy not in used:
            yield from ((strategy, hint) for hint in STRATEGIES[strategy](now))
    for nudge in now.say("nudge"):
        yield from (("encourage", f"{opening} {nudge}") for opening in now.say("no_more"))
    yield from (("encourage", nudge) for nudge in now.say("nudge"))


def _framed(now: Situation, strategy: str, hint: str, stalled: bool) -> Iterator[str]:
    """With an opening that fits, and at the top of the ladder with the offer of the answer, once."""
    tutoring, given = now.settings.tutoring, sum(each.move is not None for each in now.tries)
    openings: list[str] = []
    if _is_lost(now):
        openings = list(now.say("reassure"))
    elif stalled and strategy in (*tutoring.other_ways, *tutoring.last_resorts):
        openings = list(now.say("another_way"))
    elif now.fault and strategy == "ask" and now.fault.began_well:
        openings = list(now.say("began_well"))
    offers = list(now.say("offer")) if given + 1 >= len(tutoring.ladder) or strategy == "encourage" else []
    if any(offer in each.move.reply for offer in offers for each in now.tries if each.move):
        offers = []
    opening = openings[given % len(openings)] if openings else ""
    for parts in (*((start, hint, offer) for start in (opening, "") for offer in offers or [""]), (hint,)):
        yield " ".join(filter(None, parts))
