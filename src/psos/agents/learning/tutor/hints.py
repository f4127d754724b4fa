"""The strategies. Each offers replies, the most telling first, and the tutor takes the first that is safe."""

import re
from collections.abc import Callable, Iterator

from psos.agents.learning.tutor import bugs
from psos.agents.learning.tutor.fault import Fault, Kind
from psos.agents.learning.tutor.figures import figures, readings
from psos.agents.learning.tutor.secrecy import blanked
from psos.agents.learning.tutor.situation import Situation, quotable
from psos.agents.learning.tutor.working import Step, amount, slices
from psos.core.learning.exercise import BLANK, Form
from psos.text.counting import counted
from psos.text.terms import terms, words
from psos.text.times.words import ORDINALS

VERBS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}
EASY_PAIRS = ((5, 10), (4, 12), (3, 9))
SHORTEST_SHAPE = 4  # letters. The first of a shorter word is too much of it
MOST_SHAPED_WORDS = 4
_INSTRUCTIONS = re.compile(
    r"(?i)\b(explain|describe|in your own words|meant by|fill in|the (gap|blank)|translate)\b"
)
_WORDS_ALONE = re.compile(r"(?<!\S)(?:[^\W\d_]+(?:['’][a-z]+)?,? )+[^\W\d_]{2,}")


def ask(now: Situation) -> Iterator[str]:
    """About the mistake, in the learner's own words."""
    if (fault := now.fault) is None:
        return
    values = {
        "quote": quotable(fault.quote),
        "working": fault.working,
        "result": _with_its_noun(fault),
        "figure": fault.figure,
        "verb": VERBS.get(fault.sign, ""),
        "earlier": fault.earlier,
    }
    yield from now.say(fault.kind, **values)
    if fault.kind not in (Kind.NONE, Kind.UNIT):
        lead = values["quote"].partition(fault.working)[0] if fault.working else values["quote"]
        stretch = max(_WORDS_ALONE.findall(blanked(lead, now.exercise)), key=len, default="")
        taken = [step.verbatim for step in now.compared.taken]
        nth = dict(zip(taken, ORDINALS, strict=False)).get(fault.step, "") * (len(taken) > 1)
        for name in ("any_working", "any_words", "any_result", "any_place", "any_nth", "any_attempt"):
            yield from now.say(name, **values, words=stretch, nth=nth)


def point(now: Situation) -> Iterator[str]:
    """To what matters."""
    exercise, fault = now.exercise, now.fault
    if exercise.form is Form.PYTHON:
        yield from now.say("point_call", call=(fault and fault.working) or "".join(bugs.calls(exercise)[:1]))
    elif fault and fault.kind in (Kind.SLIP, Kind.ALGEBRA):
        yield from now.say(f"point_{fault.kind}", working=fault.working, result=fault.result)
    elif exercise.form is Form.NUMERIC and len(slices(exercise.question)) > 1:
        for fact in _facts(now):
            yield from now.say("point_fact", fact=quotable(fact))
    elif exercise.citation:
        seen = set(terms(f"{exercise.question} {exercise.answer}"))
        for sentence in slices(exercise.citation.quote):
            if sentence == blanked(sentence, exercise) and set(terms(sentence)) - seen:
                yield from now.say("point_context", fact=quotable(sentence))
    if exercise.form is not Form.PYTHON:
        asked = re.findall(r"[^\W\d_]{4,}", _INSTRUCTIONS.sub("", exercise.question))
        telling = [word for word in asked if now.settings.language.content(word)]
        for word in sorted(telling, key=lambda each: (each.istitle(), -len(each)))[:3]:
            yield from now.say("point_word", word=word)


def narrow(now: Situation) -> Iterator[str]:
    """A smaller question, or a part of the cue."""
    exercise = now.exercise
    for step in now.ahead[:1]:
        gapped = quotable(_without_sums(step))
        if len(words(gapped)) > 3 and "=" not in gapped:
            yield from now.say("narrow_step", step=gapped)
        operands = dict.fromkeys(f.written for f in figures(step.sums[0].written)[:-1])
        if "/" not in step.sums[0].result_written:
            yield from now.say("narrow_figures", figures=" and ".join(operands))
    if exercise.form is Form.PYTHON:
        yield from now.say("narrow_code", constructs=" and ".join(bugs.constructs(exercise)[:2]))


def size(now: Situation) -> Iterator[str]:
    mine, right = now.compared.ending, amount(now.exercise.answer)
    is_a_number = now.exercise.form is Form.NUMERIC and not re.search(
        r"(?i)\d[xy]|\b[xy]\b", now.exercise.answer
    )
    if is_a_number and mine is not None and right is not None and mine != right:
        yield from now.say("size", way="larger" if right > mine else "smaller")


def passage(now: Situation) -> Iterator[str]:
    """The cited words, with the answer blanked."""
    exercise = now.exercise
    if not exercise.citation or exercise.form is Form.PYTHON:
        return
    for text in (exercise.citation.quote, *slices(exercise.citation.quote)):
        gapped = blanked(" ".join(text.split()), exercise)
        adds = set(now.settings.language.content(gapped)) - set(terms(exercise.question))
        if BLANK in gapped and adds:
            yield from now.say("passage", passage=quotable(gapped))


def smaller_numbers(now: Situation) -> Iterator[str]:
    """For the two figures of the next step. They keep their order, and one divides the other."""
    for step in now.ahead[:1]:
        operands = sorted(figures(step.sums[0].written)[:-1], key=lambda figure: figure.value)
        if (
            len(operands) == 2
            and 1 < operands[0].value < operands[1].value
            and "%" not in step.sums[0].written
        ):
            small, large = operands
            for low, high in (pair for pair in EASY_PAIRS if pair[1] < large.value):
                name = "smaller_numbers" if low < small.value else "smaller_number"
                yield from now.say(
                    name, low=str(low), high=str(high), small=small.written, large=large.written
                )


def worked_step(now: Situation) -> Iterator[str]:
    """The next step, unless it is the last."""
    for step in now.ahead[:1]:
        if step.sums[-1] is not now.compared.needed[-1]:
            yield from now.say("worked_step", step=quotable(step.text))
    written = "".join(now.compared.attempt.split())
    lines = (step for step in now.compared.solution[:-1] if step.equations)
    for step in [step for step in lines if "".join(step.equations[-1].written.split()) not in written][:1]:
        yield from now.say("worked_step", step=quotable(step.text))


def rule_out(now: Situation) -> Iterator[str]:
    """Two choices are always left."""
    said = " ".join(each.move.reply for each in now.tries if each.move)
    tried = [words(each.answer) for each in now.tries]
    wrong = [choice for choice in now.exercise.choices if choice != now.exercise.answer]
    open_still = [each for each in wrong if words(each) not in tried and f"“{each}”" not in said]
    if len(open_still) > 1:
        for choice in open_still:
            yield from now.say("rule_out", choice=choice)


def shape(now: Situation) -> Iterator[str]:
    answer = re.sub(r"(?i)^(?:the|an?) ", "", now.exercise.answer.strip())
    if now.exercise.form not in (Form.CLOZE, Form.SHORT):
        return
    parts = answer.split()
    if len(parts) <= MOST_SHAPED_WORDS and answer[:1].isalpha():
        length = (
            counted(len(parts), "word") if parts[1:] else counted(sum(map(str.isalpha, answer)), "letter")
        )
        yield from now.say("shape", size=length, letter=answer[0] * (len(answer) >= SHORTEST_SHAPE))
        yield from now.say("shape_alone", size=length)


def beginning(now: Situation) -> Iterator[str]:
    """Less than half of the first word."""
    word = re.match(r"(?i)(?:(?:the|an?) )?([^\W\d_]{5,})", now.exercise.answer.strip())
    if word and now.exercise.form in (Form.CLOZE, Form.SHORT):
        yield from now.say("beginning", letters=word[1][: (len(word[1]) - 1) // 2])


def smallest_case(now: Situation) -> Iterator[str]:
    if now.exercise.form is Form.PYTHON:
        yield from now.say("smallest_case", call=min(bugs.calls(now.exercise), key=len, default=""))


def explain_back(now: Situation) -> Iterator[str]:
    return now.say("explain_back")


STRATEGIES: dict[str, Callable[[Situation], Iterator[str]]] = {
    each.__name__: each
    for each in (
        *(ask, point, narrow, size, passage, shape, beginning, rule_out),
        *(smaller_numbers, worked_step, smallest_case, explain_back),
    )
}


def _facts(now: Situation) -> list[str]:
    """The problem's sentences, by how much they bear on the step that is to come."""
    wanted = {value for step in now.ahead[:1] for each in step.sums for value in each.operands}
    topic = set(now.settings.language.content(" ".join(step.text for step in now.ahead[:1])))

    def bearing(sentence: str) -> tuple[bool, bool, int]:
        stated = readings(sentence)
        return (
            bool(stated & wanted & now.compared.unused),
            bool(stated & wanted),
            len(topic & set(terms(sentence))),
        )

    stated = slices(now.exercise.question)
    if not now.ahead or (now.fault and now.fault.kind is Kind.UNFINISHED):
        return stated[-1:]
    return sorted(stated, key=bearing, reverse=True)[:2] + stated[-1:]


def _without_sums(step: Step) -> str:
    text = step.text
    for each in step.sums:
        text = text.replace(each.written, BLANK).replace(f"{BLANK} = {each.result_written}", BLANK)
    for figure in reversed(figures(text)):
        if figure.value == step.sums[-1].result and figure.value not in step.sums[-1].operands:
            text = text[: figure.start] + BLANK + text[figure.end :]
    return re.sub(rf" (?:because|so) {BLANK}\.?$", "", text)


def _with_its_noun(fault: Fault) -> str:
    after = fault.quote.rpartition(fault.result)[2] if fault.result else ""
    noun = re.match(r" [a-z]{3,}s\b", after)
    return fault.result + (noun[0] if noun else "")
