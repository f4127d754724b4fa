"""The way in: a request as it was typed, to an exact answer with its working."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

from psos.core.calculator import arithmetic, calendar, expressions, units
from psos.core.calculator.figures import NotUnderstood, Reckoning, decimal
from psos.errors import PsosError
from psos.text.times.words import SPELLED

__all__ = ["Reckoning", "evaluate", "reckon"]

_LONGEST = 1000
_WORTH_TRYING = re.compile(
    rf"\d|\b(?:{SPELLED}|how (?:many|long)|(?:week|work)?days?|date|weeks?|months?|years?|convert)\b"
)
_OPENING = re.compile(
    r"(?:(?:please|hey|hi|ok|okay|so|quick question|(?:can|could|would) you|(?:tell|give) me|do you know"
    r"|i need|work out|figure out|calculate|compute|evaluate|solve|find|what(?:'?s| is| are| was)"
    r"|how much(?:'s| is| are)|(?:the )?(?:result|value|answer) (?:of|to)|the|exactly|for me)[,:]? )*",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    r"(?:[ ,.?=]|(?<![\d)])!|\b(?:please|thanks|thank you|for me|is|equals?|exactly)\b)+$", re.IGNORECASE
)
_TYPOGRAPHY = str.maketrans("−–’′”″º", "--''\"\"°")


def reckon(text: str, today: date) -> Reckoning | None:
    """None unless the whole of `text` is a calculation. One that has no result raises `PsosError`."""
    if len(text) > _LONGEST or not _WORTH_TRYING.search(text.lower()):
        return None
    text = _plain(text)
    text = _CLOSING.sub("", _OPENING.sub("", text, count=1))
    if text.endswith("!") and not re.fullmatch(r"\d+!", text):
        return None  # "2 + 3!" may be a factorial or just eager
    with suppress(NotUnderstood):
        return calendar.work_out(text, today)
    with suppress(NotUnderstood):
        return units.convert(text)
    with suppress(NotUnderstood):
        return arithmetic.calculate(text)
    return None


def evaluate(expression: str) -> Decimal:
    """Exact if the decimals end, and otherwise to 60 digits. Raises `PsosError` for anything else."""
    if len(expression) > _LONGEST:
        raise PsosError(f"The calculation is longer than {_LONGEST:,} characters, which is the limit.")
    return decimal(expressions.read(_plain(expression))[0].value)


def _plain(text: str) -> str:
    return " ".join(text.translate(_TYPOGRAPHY).split())
