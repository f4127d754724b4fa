"""What the owner orders, and the design that answers it: the very thing that is tested and approved."""

import math
import re
import secrets
from collections.abc import Sequence

from pydantic import Field

from psos.core.release.kernel import digest
from psos.errors import PsosError
from psos.records import Record

Value = str | int | float
FEWEST_EXAMPLES, MOST_EXAMPLES, MOST_INPUTS = 2, 40, 4
MOST_NAME_CHARS, MOST_DESCRIPTION_CHARS, MOST_INPUT_CHARS, MOST_CODE_CHARS = 40, 300, 2000, 8000
HELD_BACK = 3  # one example in so many


class Unfit(PsosError):
    """The examples will not do, and the owner may give others."""


class Example(Record):
    given: tuple[Value, ...]
    gives: str  # as the owner wrote it
    is_held_back: bool = False

    def __str__(self) -> str:
        """As the owner could type it."""
        given = (f"“{value}”" if isinstance(value, str) else value for value in self.given)
        return f"{spelled(list(given))} -> “{self.gives}”"


class Order(Record):
    description: str = ""
    examples: tuple[Example, ...] = ()
    name: str = ""  # without one, it is called as its function is
    revises: str = ""  # the tool of which it asks for a new version


class Design(Record):
    tool: str  # its name in the toolbox, which holds no word of the owner's, as the audit log repeats it
    name: str = ""  # what the owner calls it
    agent: str
    number: int = 1
    description: str
    examples: tuple[Example, ...]
    code: str = ""
    is_owners_code: bool = False
    # The same in each version. With it, a digest on a receipt says nothing once the domain is shredded.
    salt: str = Field(default_factory=lambda: secrets.token_hex(16))

    @property
    def canonical(self) -> bytes:
        return self.model_dump_json().encode()

    @property
    def digest(self) -> str:
        return digest(self.canonical)

    @property
    def takes_text(self) -> tuple[bool, ...]:
        """For each input. The others are numbers."""
        return _kinds(self.examples[0])


def spelled(values: Sequence[Value]) -> str:
    return " | ".join(map(str, values))


def as_name(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower()))[:MOST_NAME_CHARS].rstrip("_")


def designed(
    order: Order, tool: str, agent: str, former: Design | None = None, binds: bool = False
) -> Design:
    """What the order leaves out is as in the `former` version. If that `binds`, its examples all stay."""
    description = order.description or (former.description if former else "")
    if not 0 < len(description) <= MOST_DESCRIPTION_CHARS:
        raise PsosError(f"Say what the tool should do, in up to {MOST_DESCRIPTION_CHARS} characters.")
    inherited = former.examples if former and (binds or not order.examples) else ()
    design = former or Design(tool=tool, agent=agent, description=description, examples=())
    return design.but(
        name=as_name(order.name) or design.name,
        description=description,
        examples=dealt(order.examples, inherited),
        is_owners_code=False,
    )


def dealt(examples: Sequence[Example], inherited: Sequence[Example] = ()) -> tuple[Example, ...]:
    """The inherited ones as they were, then the new, some of which the writer will not see."""
    answers = {example.given: example.gives for example in inherited}
    new = []
    for example in examples:
        if example.given not in answers:
            new.append(example)
        if answers.setdefault(example.given, example.gives) != example.gives:
            raise Unfit(f"Two examples disagree on what “{spelled(example.given)}” gives.")
    _require_sound((*inherited, *new))
    # Answers that differ are taken first, so that a table's one fallback cannot match them all.
    last_of_each = {example.gives: example for example in new}
    unlike_last = sorted(new, key=lambda example: example is last_of_each[example.gives])
    held = unlike_last[::-1][: max(len(new) // HELD_BACK, not inherited)]
    return (*inherited, *(example.but(is_held_back=example in held) for example in new))


def require_usable(values: Sequence[Value]) -> None:
    if any(len(str(value)) > MOST_INPUT_CHARS for value in values):
        raise PsosError(f"A written tool takes up to {MOST_INPUT_CHARS:,} characters.")
    if any(isinstance(value, float) and not math.isfinite(value) for value in values):
        raise PsosError("That number is too large for a written tool.")


def _require_sound(examples: Sequence[Example]) -> None:
    if not FEWEST_EXAMPLES <= len(examples) <= MOST_EXAMPLES:
        raise Unfit(f"A tool needs from {FEWEST_EXAMPLES} to {MOST_EXAMPLES} different examples.")
    if len({example.gives for example in examples}) == 1:
        raise Unfit("Every example gives the same, so they would prove nothing.")
    if len(set(map(_kinds, examples))) > 1 or not 0 < len(examples[0].given) <= MOST_INPUTS:
        raise Unfit(f"Every example needs the same kinds of input, and at most {MOST_INPUTS} of them.")
    for example in examples:
        require_usable((*example.given, example.gives))


def _kinds(example: Example) -> tuple[bool, ...]:
    return tuple(isinstance(value, str) for value in example.given)
