"""Finds results: in a table's row, in a line of a printed report, and in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from psos.agents.specialists.health.days import Day, mentions
from psos.agents.specialists.health.papers import Statement
from psos.agents.specialists.health.results import BOUND, FLAGS, NUMBER, RANGE, VALUE, Result
from psos.text.terms import fold

# Units of measurements. Those of doses, such as mg and mg/day, are not among them.
UNIT = (
    r"(?i:(?:[x×] ?)?(?:10[\^*e]?[\d³⁶⁹¹²]+|[fpnuµμmk]?(?:g|mol|eq|i?u|l|m)|mcg|cells|mill?(?:ion)?|mio|tsd)?"
    r"/(?:[uµμmdn]?l|mol|mmol|min(?:/1[.,]73 ?m\^?[2²])?|hr?|mm[3³]|hpf|m[2²])(?![a-z])"
    r"|%|mm ?hg|bpm|fl\b|pg\b|kg\b(?!/)|lbs?\b|°[cf])"
)
_SPAN = rf"(?:{NUMBER} ?(?:[-–—]|to|bis) ?{NUMBER}|{BOUND} ?{NUMBER})"
_FLAG = r"(?:HH?|LL?|A|(?i:high|low|abnormal|critical)(?=[\s)\]]*(?:$|[.,;(\d<>]))|[↑↓*!]+)(?![\w/])"
_NAMED = r"(?i:(?:the )?(?:ref(?:erence)?\.?|normal|target|range|interval|values?)[ :]*)"
AFTER = re.compile(
    rf"[\s|,]*[(\[]?(?:(?P<unit>{UNIT})|{_NAMED}*(?P<range>{_SPAN})(?: ?(?P<of>{UNIT}))?"
    rf"|(?P<mark>{_FLAG}))[)\]]?"
)
FIGURE = re.compile(rf"(?<![\w.,/^*(-])(?:[<>]=? ?|[≤≥] ?)?{NUMBER}(?:/\d+)?(?![\d-])")
_WORD = r"(?:\d+-)?[^\W\d][\w/+'-]*|\([\w -]+\)"
NAME = re.compile(
    rf"(?i)((?:(?:{_WORD}),? ){{0,5}}?(?:{_WORD}))"
    r"(?:[\s|:=.]|\b(?:was|is|were|of|at|to|now|today|has|had|still|measured|came back|risen|rose|fallen|fell"
    r"|dropped|improved|increased|decreased|on|in|high|low|raised|normal)\b)*$"
)
BEFORE_THE_NAME = re.compile(
    r"(?i)^.*\b(?:your|my|his|her|their|the|an?|and|but|with|that|shows?|showed|on|in|to|of|was|by"
    r"|about)\b,? ?"
)
A_GOAL = re.compile(
    r"(?i)\b(?:target|goal|aim\w*|keep|if|should|risk|chance|cream|gel|drops|lose|lost|gain\w*)\b"
)
FORMER = re.compile(rf"\bfrom {NUMBER}(?:/\d+)? ?(?:{UNIT})? (?=to \d)")
PRESSURE = re.compile(r"(?i).*\b(?:bp|rr|blood pressure) \d{2,3}/\d{2,3}")
WORDED = re.compile(r"(?i)[-*• ]*([\w ,/()-]{2,40}?)(?:: *|\s{2,})(negative|positive|(?:not )?detected)\.?")
FIELD = re.compile(r"(?:^|; )([^;:]+): ((?:(?!; [^;:]+: ).)*)")
IN_BRACKETS = re.compile(r"(.+?) ?[(\[]([^()]*)[)\]]")
ROLES = {
    "other": r".*\b(?:previous|prior|notes?|comments?|id|code|time|age|dob|birth|cost|price|paid|dose|no"
    r"|batch|lot|number|amount)\b.*",
    "low": r"(?:ref\w* |range |normal )*(?:low|lower|min)\w*(?: limit)?",
    "high": r"(?:ref\w* |range |normal )*(?:high|upper|max)\w*(?: limit)?",
    "range": r".*(?:range|interval|\bref|normal|bereich|rango).*",
    "unit": r"units?|uom|einheit|unidad(?:es)?|unite",
    "mark": r".*flag.*|status|abnormal|interpretation|h l",
    "day": r".*(?:date|datum|fecha|collected).*",
    "value": r".*\b(?:results?|value|reading|level|wert|ergebnis|messwert|resultado|valor|resultat)\b.*",
    "test": r".*\b(?:test|analyte|component|parameter|\w*marker|investigation|measure\w*"
    r"|untersuchung|prueba)\b.*",
}


def results_in(statement: Statement) -> list[Result]:
    fields = FIELD.findall(statement.quote.text)
    if len(fields) > 1 and (found := list(_in_a_row(fields, statement))):
        return found
    return list(_in_a_line(statement.bare))


def _in_a_row(fields: list[tuple[str, str]], statement: Statement) -> Iterator[Result]:
    """One test and its value, one test on several days, or one day with several measurements."""
    cells: dict[str, str] = {}
    loose: list[tuple[str, str]] = []
    for name, cell in fields:
        role = "" if mentions(name) else _role(name)
        if role and role not in cells:
            cells[role] = cell
        elif role != "other":
            loose.append((name, cell))
    low, high = cells.get("low"), cells.get("high")
    span = RANGE.search(cells.get("range", ""))
    bounds = f"{low}–{high}" if low and high else f"≥{low}" if low else f"≤{high}" if high else ""
    shared = Result(
        "",
        "",
        cells.get("unit", ""),
        span[0] if span else bounds or cells.get("range", ""),
        cells.get("mark", ""),
    )
    test = cells.get("test") or next((cell for _, cell in loose if not VALUE.match(cell)), "")
    by_day: list[tuple[Day | None, str]] = [
        (found[0].day, cell) for name, cell in loose if (found := mentions(name))
    ]
    if test and (by_day or "value" in cells):
        for day, cell in by_day or [(None, cells["value"])]:
            yield _filled(shared, test, cell, day)
    elif "day" in cells and statement.days and all(_is_measurement(cell) for _, cell in loose):
        yield from (_filled(Result("", ""), name, cell, None) for name, cell in loose)


def _role(name: str) -> str:
    plain = " ".join(re.findall(r"[a-z]+", fold(name)))
    return next((role for role, names in ROLES.items() if re.fullmatch(names, plain)), "")


def _is_measurement(cell: str) -> bool:
    return bool(re.fullmatch(rf"{VALUE.pattern} ?(?:{UNIT})?", cell))


def _filled(shared: Result, test: str, cell: str, day: Day | None) -> Result:
    result = replace(shared, test=test, value=cell, day=day)
    if (named := IN_BRACKETS.fullmatch(test)) and re.fullmatch(UNIT, named[2]):
        result = replace(result, test=named[1], unit=result.unit or named[2])
    if value := VALUE.match(cell):
        read, end = _with_what_follows(replace(result, value=value[0]), cell, value.end())
        return read if end == len(cell) else result
    is_mark = any(marks.fullmatch(cell) for marks in FLAGS.values())
    return replace(result, mark=result.mark or cell) if is_mark else result


def _in_a_line(line: str) -> Iterator[Result]:
    if worded := WORDED.fullmatch(line):
        yield Result(worded[1].strip(), worded[2])
    line, reached = FORMER.sub("", line), 0
    for figure in FIGURE.finditer(line):
        lead = line[reached : figure.start()]
        if figure.start() < reached or not (name := NAME.search(lead[-90:])):
            continue
        test = BEFORE_THE_NAME.sub("", name[1]).strip(", ")
        result, end = _with_what_follows(Result(test, figure[0]), line, figure.end())
        if result.unit or result.range or PRESSURE.fullmatch(str(result)):
            reached = end
            if test and not A_GOAL.search(f"{lead} {line[end : end + 8]}"):
                yield result


def _with_what_follows(result: Result, text: str, at: int) -> tuple[Result, int]:
    """Its unit, range and flag, in any order."""
    while part := AFTER.match(text, at):
        if part["range"] and result.range:
            break
        unit = result.unit or part["unit"] or part["of"] or ""
        result = replace(result, unit=unit, range=result.range or part["range"] or "")
        result, at = replace(result, mark=result.mark or part["mark"] or ""), part.end()
    return result, at
