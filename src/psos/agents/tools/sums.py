"""The calculator: arithmetic, units and dates. Where it cannot read a sum, the model may set it up."""

import re
from datetime import datetime

from psos.agents.tasks.request import STAND_IN
from psos.agents.tools.job import Job, Misfit, Work
from psos.core.calculator.reckon import Reckoning, evaluate, reckon
from psos.core.tasks.task import Outcome
from psos.errors import PsosError

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
# Dropping one of these from around a sum would change it.
OPERATIVE = re.compile(
    r"(?i)\b(half|third|quarter|double\w*|twice|triple\w*|square\w*|cube\w*|root|round\w*|plus|minus|less|times|divided?|percent\w*"
    r"|negative|working|business|weekday|hundred|thousand|million|two|three|four|five|six|seven|eight|nine|ten|binary|hex\w*)\b"
)
REACH = 8  # words on either side of the numbers


def reckoned(text: str) -> Reckoning | None:
    """The calculation inside a longer request. Every number in the request must be part of it."""
    words = STAND_IN.sub("|", re.sub(r"(?i)\b(expressed|converted|measured) ", "", text)).split()
    digits = [at for at, word in enumerate(words) if re.search(r"\d", word)]
    if not digits:
        return None
    first, last, today = digits[0], digits[-1], datetime.now().astimezone().date()
    spans = [
        (s, e)
        for s in range(max(0, first - REACH), first + 1)
        for e in range(last + 1, min(len(words), last + REACH) + 1)
    ]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        inside = " ".join(words[start:end])
        is_whole = "|" not in inside and not OPERATIVE.search(" ".join(words[:start] + words[end:]))
        if is_whole and (found := reckon(inside.strip(".,?!"), today)):
            return found
    return None


def calculate(job: Job) -> Work:
    text = re.sub(r'"text\d+"', lambda found: job.request.names[found[0]].value, job.request.text)
    measure = re.search(
        r"(\d[\d.,]* ?[^\W\d]+(?: [CF]\w+)?)\b.*\b(?:in|to|into) ([^\W\d]+)(?![\w.]*\d)", text
    )
    found = (
        reckoned(text)
        or (
            measure
            and len(NUMBER.findall(STAND_IN.sub("", text))) == 1
            and reckoned(f"{measure[1]} in {measure[2]}")
        )
        or next(filter(None, map(reckoned, text.split(". "))), None)
    )
    if found:
        return Work(Outcome(said=found.working, result=found.value))
    numbers = [number.replace(",", "") for number in NUMBER.findall(STAND_IN.sub("", text))]
    if len(numbers) < 2 or job.request.values("file"):
        raise Misfit("I cannot read that as a calculation.")
    term = " | ".join(f'"{number}"' for number in dict.fromkeys([*numbers, "100"]))
    grammar = f'root ::= " " sum\nsum ::= term (" " [-+*/] " " term){{0,8}}\nterm ::= {term} | "(" sum ")"'
    expression = job.door.generate(
        "set_up_sum", {"request": STAND_IN.sub("a file", text)}, grammar=grammar
    ).text.strip()
    if not set(numbers) <= set(NUMBER.findall(expression)):
        raise PsosError(
            "I cannot tell how all those numbers go together. Write it as a sum, such as 3 * 4.50."
        )
    value = f"{round(evaluate(expression), 6).normalize():f}"
    assumed = (f"The model read your words as {expression}.",)
    return Work(Outcome(said=f"{expression} = {value}", result=value, assumed=assumed))
