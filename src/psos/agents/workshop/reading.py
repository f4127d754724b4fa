"""Reads a description and its examples, as in "turn a name into initials: Ada Lovelace -> AL, …"."""

import re
from collections.abc import Sequence

from psos.core.workshop.design import MOST_INPUTS, Example, Unfit, Value

# In the order in which they are looked for, since an example may itself hold a later one.
ARROWS = (
    re.compile(r"[ \t]*(?:[-–—=]+>|[→⇒⟶➔➜])[ \t]*"),
    re.compile(r"(?i) (?:should |must |would )?(?:becomes?|gives?|returns?|turns into) "),
    re.compile(r"[ \t]+=[ \t]+|\t+"),
)
# Where a description ends: "…initials: ", "…initials, for example "
LEAD_IN = re.compile(
    r"(?i)[,.:;]?\s*\(?\b(?:for (?:example|instance)|examples?(?=:)|e\.g\.|such as|so that|like)[:,]?\s+"
    r"|[:?]\s+|(?<=\w{3})\.\s+|\s*\n"
)
NAMING = re.compile(r"(?i)\btool,? (?:called|named) [\"“'`]?([\w-]+)[\"”'`]?,?")
# "Please write me a little tool that "
ASKING = re.compile(
    r"(?is)^.{0,50}?\b(?:tool|function|helper|converter)(?: for me)?"
    r"(?:\W*$|:\s*|\s+(?:that|which|to|for)\s+(?:can\s+)?)"
)
# "Fix the initials tool"
REVISING = re.compile(
    r"(?i)\b(fix|improve|update|change|revise|teach|extend|correct|version of) (the |my )?(?=[\w ]+ tool\b)"
)
BETWEEN = tuple(
    map(re.compile, (r"\s*\n\s*", r";\s+(?:and\s+)?", r",\s+(?:and\s+)?", r"\s+and\s+", r"\.\s+|[;,]"))
)
QUOTED = re.compile(r"""(?<!\w)(?:"[^"\n]*"|“[^”\n]*”|'[^'\n]*'|‘[^’\n]*’|`[^`\n]*`)(?!\w)""")
BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
# A longer row of digits, or one that starts with 0, is a telephone number or a code.
NUMBER = re.compile(r"[-−]?(?:0|[1-9]\d{0,8})(?:\.\d+)?")


def split_request(words: str) -> tuple[str, str]:
    """Into its description and its examples, either of which may be empty."""
    masked = _masked(words)
    arrow = _arrow_in(masked, fewest=2) or _arrow_in(masked, fewest=1, among=ARROWS[:1])
    if not arrow:
        return _description(words), ""
    first = list(arrow.finditer(masked))[0 if arrow is ARROWS[0] else _first_example(masked, arrow)]
    if not (ends := list(LEAD_IN.finditer(masked, 0, first.start()))):
        return "", words
    examples = words[ends[-1].end() :]
    is_aside = "(" in ends[-1][0]
    return _description(words[: ends[-1].start()]), re.sub(r"\)\W*$", "", examples) if is_aside else examples


def name_in(words: str) -> str:
    return found[1] if (found := NAMING.search(words)) else ""


def examples_in(text: str, takes_text: Sequence[bool] = ()) -> tuple[Example, ...]:
    """`takes_text` says which inputs are text, where an earlier version has settled that."""
    text = text.strip().removeprefix("\ufeff").replace("\xa0", " ")
    if not (arrow := _arrow_in(_masked(text), fewest=1)):
        raise Unfit("Write each example as what goes in, an arrow, and what comes out: Ada -> A")
    first, *middle, last = _split(text, arrow)
    inputs, answers = [first], []
    for part in middle:
        answer, given = _parted(part, first)
        answers.append(answer)
        inputs.append(given)
    is_sentence = "\n" not in text and not any(answer.endswith(".") for answer in answers)
    answers.append(re.sub(r"(?:,? ?…|\.)$", "", last) if is_sentence else last)
    rows = _values([BULLET.sub("", given) if "\n" in text else given for given in inputs], takes_text)
    return tuple(Example(given=row, gives=_bare(a)) for row, a in zip(rows, answers, strict=True))


def _first_example(masked: str, arrow: re.Pattern[str]) -> int:
    """A verb that serves as an arrow may also be in the description: "that gives initials: Ada gives A"."""
    starts = [found.start() for found in arrow.finditer(masked)]
    return next((at for at, start in enumerate(starts) if LEAD_IN.search(masked, 0, start)), 0)


def _description(words: str) -> str:
    return " ".join(ASKING.sub("", NAMING.sub("tool", words.strip())).split()).rstrip(".:?")


def _masked(text: str) -> str:
    """Of the same length, with nothing inside quotation marks that could part it."""
    return QUOTED.sub(lambda found: "_" * len(found[0]), text)


def _arrow_in(masked: str, fewest: int, among: Sequence[re.Pattern[str]] = ARROWS) -> re.Pattern[str] | None:
    return next((arrow for arrow in among if len(arrow.findall(masked)) >= fewest), None)


def _split(text: str, at: re.Pattern[str]) -> list[str]:
    edges = [0, *(edge for found in at.finditer(_masked(text)) for edge in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _parted(text: str, first_input: str) -> tuple[str, str]:
    """One example's answer and the next one's input, which has as many commas as the first had."""
    for between in BETWEEN:
        if marks := list(between.finditer(_masked(text))):
            mark = marks[max(0, len(marks) - 1 - len(between.findall(_masked(first_input))))]
            return text[: mark.start()], text[mark.end() :]
    raise Unfit(f"I cannot tell where an example ends in “{text[:60]}”. Put each on a line of its own.")


def _values(inputs: Sequence[str], takes_text: Sequence[bool]) -> list[tuple[Value, ...]]:
    rows = _rows(inputs, takes_text)
    if takes_text and any(len(row) != len(takes_text) for row in rows):
        raise Unfit(f"This tool takes {len(takes_text)} inputs. Put | between them.")
    kinds = takes_text or [not all(map(NUMBER.fullmatch, column)) for column in zip(*rows, strict=True)]
    return [tuple(value_of(cell, kind) for cell, kind in zip(row, kinds, strict=True)) for row in rows]


def _rows(inputs: Sequence[str], takes_text: Sequence[bool]) -> list[list[str]]:
    """A comma parts inputs only if each is a number or a quotation, and a bar always does."""
    for between, is_loose in (
        ((r"\s*\|\s*", True), (r",\s+|\s+and\s+", False)) if len(takes_text) != 1 else ()
    ):
        rows = [_split(given.strip(), re.compile(between)) for given in inputs]
        are_plain = all(NUMBER.fullmatch(cell) or QUOTED.fullmatch(cell) for row in rows for cell in row)
        if (
            len({len(row) for row in rows}) == 1
            and 1 < len(rows[0]) <= MOST_INPUTS
            and (is_loose or are_plain)
        ):
            return rows
    return [[given.strip()] for given in inputs]


def value_of(typed: str, is_text: bool) -> Value:
    if is_text:
        return _bare(typed)
    if not re.fullmatch(r"[-+]?\d{1,30}(\.\d+)?", figure := typed.strip().replace("−", "-")):
        raise Unfit(f"This tool takes a number, and “{typed[:40]}” is none.")
    return float(figure) if "." in figure else int(figure)


def _bare(text: str) -> str:
    return text.strip()[1:-1] if QUOTED.fullmatch(text.strip()) else text.strip()
