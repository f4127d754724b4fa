"""What the tutor takes to have gone wrong."""

from dataclasses import dataclass
from enum import StrEnum


class Kind(StrEnum):
    """Each names the wordings that ask about it."""

    SLIP = "slip"  # arithmetic that does not compute
    OPERATION = "operation"  # the right figures, put together wrongly
    OPERAND = "operand"  # a figure that belongs elsewhere
    STRAY = "stray"  # a figure from nowhere
    OMISSION = "omission"  # a figure that is needed and not used
    ALGEBRA = "algebra"  # an equation that does not follow from the one before
    SET_UP = "set_up"  # an equation that does not describe the problem
    ASTRAY = "astray"  # a result that leads nowhere on the solution's path
    UNFINISHED = "unfinished"  # it ends on a result that was only a stage
    BARE = "bare"  # a figure with no working
    UNIT = "unit"  # the right figure, which the marker still did not pass
    GUESS = "guess"  # a few words
    MISPLACED = "misplaced"  # words of the passage that answer something else
    SPELLING = "spelling"
    UNSUPPORTED = "unsupported"  # a sentence that the passage does not bear out
    INCOMPLETE = "incomplete"
    SYNTAX = "syntax"
    NO_RETURN = "no_return"
    FAILING = "failing"
    NONE = "none"  # the attempt is right, as far as code can tell


@dataclass(frozen=True)
class Fault:
    kind: Kind
    step: str = ""  # a slice of the attempt
    quote: str = ""  # the same, fit to be shown
    working: str = ""  # the sum, equation or call in it
    result: str = ""
    figure: str = ""  # the one that is in question
    sign: str = ""  # the operation that is in question
    earlier: str = ""  # the equation that it should follow from
    began_well: bool = False
