"""The calculator: arithmetic, units and dates. Where it cannot read a sum, the model may set it up."""

import re
from contextlib import suppress
from datetime import date, datetime
from itertools import product

from psos.agents.tasks.request import STAND_IN
from psos.agents.tools.job import Job, Misfit, Work
from psos.core.calculator.reckon import Reckoning, evaluate, reckon
from psos.core.tasks.task import Outcome
from psos.errors import PsosError
from psos.text.terms import terms

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
QUOTATION = re.compile(r'"text\d+"')
# "5 miles expressed in km"
NEEDLESS = re.compile(r"(?i)\b(expressed|converted|measured) ")
# "My run was 5 miles. What is that in km?"
MEASURE = re.compile(r"(\d[\d.,]* ?[^\W\d]+(?: [CF]\w+)?)\b.*\b(?:in|to|into) ([^\W\d]+)(?![\w.]*\d)")
AMOUNT = re.compile(
    r"(?<![\w.,])-?\d[\d.,]* ?(?:degrees? |° ?|fluid |fl |nautical )?[^\W\d]+\b(?!/| per\b| an\b)"
)
# Dropping one of these from around a sum would change it.
OPERATIVE = re.compile(
    r"(?i)\b(half|third|quarter|double\w*|twice|triple\w*|square\w*|cube\w*|root|round\w*|plus|minus|less"
    r"|times|divided?|percent\w*|negative|working|business|weekday|hundred|thousand|million"
    r"|two|three|four|five|six|seven|eight|nine|ten|binary|hex\w*)\b"
)
BESIDE_A_DAY = re.compile(r"(?=\b([A-Za-z]+) \d\d?\b|\b\d\d?(?:st|nd|rd|th)? (?:of )?([A-Za-z]+))")
DATE_OR_TIME = re.compile(r"(?i)\b(\d{4}-\d\d-\d\d|\d\d?:\d\d|\d\d? ?[ap]m|on the \d\d?(st|nd|rd|th))\b")
ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
SPAN = re.compile(
    r"(?i)\b(?P<length>\d+ (?:day|week|month|year)s?) "
    r"(?:(?P<back>before|earlier|prior|back)|after|later|ahead|forward)\b"
    r"(?! (?:today|now|tomorrow|yesterday))"
)
REACH = 8  # words on either side of the numbers


def calculate(job: Job) -> Work:
    text = QUOTATION.sub(lambda found: job.request.names[found[0]].value, job.request.text)
    if found := reckoned(text) or _converted(text) or _in_one_sentence(text) or _between_units(job, text):
        return Work(Outcome(said=found.working, result=found.value))
    numbers = _numbers(text)
    if len(numbers) < 2 or job.request.values("file") or _has_a_date(job, text):
        raise Misfit("I cannot read that as a calculation.")
    expression = _set_up(job, text, numbers)
    value = f"{round(evaluate(expression), 6).normalize():f}"
    assumed = (f"The model read your words as {expression}.",)
    return Work(Outcome(said=f"{expression} = {value}", result=value, assumed=assumed))


def reckoned(text: str) -> Reckoning | None:
    """The calculation inside a longer request. Every number in the request must be part of it."""
    words = STAND_IN.sub("|", NEEDLESS.sub("", text)).split()
    digits = [at for at, word in enumerate(words) if re.search(r"\d", word)]
    if not digits:
        return None
    first, last, today = digits[0], digits[-1], datetime.now().astimezone().date()
    starts, ends = range(max(0, first - REACH), first + 1), range(last + 1, min(len(words), last + REACH) + 1)
    for start, end in sorted(product(starts, ends), key=lambda span: span[0] - span[1]):
        inside = " ".join(words[start:end])
        is_whole = "|" not in inside and not OPERATIVE.search(" ".join(words[:start] + words[end:]))
        if is_whole and (found := reckon(inside.strip(".,?!"), today)):
            return found
    return _from_a_date(STAND_IN.sub("|", text), today)


def _has_a_date(job: Job, text: str) -> bool:
    """The model must use every number, and would add the 5 of "5 November" to the others."""
    beside = (word for pair in BESIDE_A_DAY.findall(text) for word in pair)
    return not job.lexicon.months.isdisjoint(terms(" ".join(beside))) or bool(DATE_OR_TIME.search(text))


def _numbers(text: str) -> list[str]:
    return [number.replace(",", "") for number in NUMBER.findall(STAND_IN.sub("", text))]


def _converted(text: str) -> Reckoning | None:
    measure = MEASURE.search(text)
    return reckoned(f"{measure[1]} in {measure[2]}") if measure and len(_numbers(text)) == 1 else None


def _between_units(job: Job, text: str) -> Reckoning | None:
    """One measure, and just one other unit of its kind, wherever that stands in the request."""
    whole = STAND_IN.sub(" ", job.whole_request.text)
    measure = AMOUNT.search(text)
    if not measure or len(_numbers(text)) != 1 or OPERATIVE.search(whole) or _has_a_date(job, text):
        return None
    today, found = datetime.now().astimezone().date(), dict[str, Reckoning]()
    for word in set(re.findall(r"(?<!')\b[^\W\d]{2,}", whole.replace(measure[0], " "))):
        if job.lexicon.language.content(word):
            with suppress(PsosError):  # it measures something else
                if result := reckon(f"convert {measure[0]} to {word}", today):
                    found[result.value] = result
    others = [result for value, result in found.items() if _numbers(value) != _numbers(text)]
    return others[0] if len(others) == 1 else None


def _from_a_date(text: str, today: date) -> Reckoning | None:
    """One date, and a span that says which way it runs from there."""
    day, span = ISO_DATE.search(text), SPAN.search(text)
    rest = SPAN.sub("", ISO_DATE.sub("", text, count=1), count=1)
    if not (day and span) or _numbers(rest) or OPERATIVE.search(rest):
        return None
    return reckon(f"{span['length']} {'before' if span['back'] else 'after'} {day[0]}", today)


def _in_one_sentence(text: str) -> Reckoning | None:
    """Only if no other sentence goes on with it, as in "What is 2 + 3. Then double it"."""
    sentences = text.split(". ")
    for at, sentence in enumerate(sentences):
        if found := reckoned(sentence):
            later = " ".join(sentences[at + 1 :])
            return None if OPERATIVE.search(later) or _numbers(later) else found
    return None


def _set_up(job: Job, text: str, numbers: list[str]) -> str:
    """The model may use the request's numbers and no others, and must use them all."""
    term = " | ".join(f'"{number}"' for number in dict.fromkeys([*numbers, "100"]))
    grammar = f'root ::= " " sum\nsum ::= term (" " [-+*/] " " term){{0,8}}\nterm ::= {term} | "(" sum ")"'
    reply = job.door.generate("set_up_sum", {"request": STAND_IN.sub("a file", text)}, grammar=grammar)
    if not set(numbers) <= set(NUMBER.findall(reply.text)):
        raise PsosError(
            "I cannot tell how all those numbers go together. Write it as a sum, such as 3 * 4.50."
        )
    return reply.text.strip()
