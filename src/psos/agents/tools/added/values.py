"""Turns the owner's words for each argument into the value that the tool's schema asks for."""

import json
import math
import re
from collections.abc import Mapping

from pydantic import JsonValue

from psos.agents.learning.marking.numerals import in_digits
from psos.agents.tasks.request import QUOTED
from psos.agents.tools.job import Unclear
from psos.core.servers.schema import Parameter, fault, parameters
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from psos.text.numbers import parse_amount
from psos.text.terms import terms

PAIRS = ('""', "''", "“”", "‘’", "„“", "«»", "``")
YES = re.compile(r"(?i)(true|y(es)?|on|1)\W*")
NO = re.compile(r"(?i)(false|no?|off|0)\W*|(no|not|non|without|don['’]?t)\b.+")
ITEM = re.compile(rf"[,;\s]*(?:and\s+)?(?P<item>{QUOTED.pattern}|(?:(?!\s+and\s)[^,;])+)", re.DOTALL)
KINDS = {"integer": "a whole number", "number": "a number", "boolean": "yes or no", "object": "a JSON object"}
CHOICES_SHOWN = 20


def parameters_of(tool: Manifest) -> list[Parameter]:
    slots = (Parameter(name, required=True, description=slot.holds) for name, slot in tool.slots.items())
    return parameters(tool.parameters) or list(slots)


def valued(tool: Manifest, given: Mapping[str, str]) -> dict[str, JsonValue]:
    """Raises `Unclear` for an argument that is missing or does not fit."""
    known = {parameter.name: parameter for parameter in parameters_of(tool)}
    if stranger := next((name for name in given if name not in known), None):
        raise PsosError(f"{tool.name} has no argument “{stranger}”. It has: {', '.join(known) or 'none'}.")
    values: dict[str, JsonValue] = {}
    for name, parameter in known.items():
        if name in given:
            try:
                values[name] = _value(parameter, given[name].strip())
            except ValueError:
                raise _asking(tool, parameter, f"“{given[name][:60]}” does not fit. ") from None
        elif parameter.required:
            raise _asking(tool, parameter)
    if wrong := fault(tool.parameters, values):
        if wrong.parameter in known:
            raise _asking(tool, known[wrong.parameter], f"That does not fit: {wrong.why}. ")
        raise PsosError(f"Those arguments do not fit {tool.name}: {wrong.why}.")
    return values


def as_typed(value: JsonValue) -> str:
    """The words that `valued` reads as this value."""
    return f'"{value}"' if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def from_json(text: str) -> JsonValue:
    """Raises ValueError for all that could not be stored and sent as it stands."""
    try:
        value: JsonValue = json.loads(text)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except RecursionError:
        raise ValueError from None
    return value


def _asking(tool: Manifest, parameter: Parameter, problem: str = "") -> Unclear:
    """In our words. The tool's description could ask the owner for anything."""
    choices = ", ".join(str(choice)[:40] for choice in parameter.choices[:CHOICES_SHOWN])
    wanted = f"one of {choices}" if choices else KINDS.get(parameter.kind, "")
    wanted = f"a list{f', each {wanted}' * bool(wanted)}" if parameter.is_list else wanted
    hint = f" It takes {wanted}." if wanted else ""
    return Unclear(
        f"{problem}What should “{parameter.name[:60]}” be, for {tool.called or tool.name}?{hint}",
        parameter.name,
    )


def _value(parameter: Parameter, text: str) -> JsonValue:
    if not parameter.is_list:
        return _single(parameter, text)
    if text.startswith("[") and (listed := _json_or_text(text)) != text:
        return listed
    inner = text.strip("[]")
    if parameter.is_number and re.fullmatch(r"[-\d.\s]+", inner):
        return [_single(parameter, item) for item in inner.split()]
    return [_single(parameter, item) for found in ITEM.finditer(inner) if (item := found["item"].strip())]


def _single(parameter: Parameter, text: str) -> JsonValue:
    bare = text[1:-1] if len(text) > 1 and text[0] + text[-1] in PAIRS else text
    if parameter.choices:
        same = [choice for choice in parameter.choices if str(choice) == bare]
        if not (meant := same or [c for c in parameter.choices if terms(str(c)) == terms(bare) != []]):
            raise ValueError
        return meant[0]
    if parameter.is_number:
        return _number(bare, parameter.kind == "integer")
    if parameter.kind == "boolean":
        is_named = not set(terms(bare)).isdisjoint(terms(spaced(parameter.name)))
        if not (NO.fullmatch(bare) or YES.fullmatch(bare) or is_named):
            raise ValueError
        return not NO.fullmatch(bare)
    if parameter.kind in ("object", "array"):
        return from_json(text)
    return bare if parameter.kind == "string" or bare != text else _json_or_text(text)


def spaced(name: str) -> str:
    """ "maxResults" and "max_results" as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_./-]+", " ", name).lower()


def _json_or_text(text: str) -> JsonValue:
    try:
        return from_json(text)
    except ValueError:
        return text


def _number(text: str, is_whole: bool) -> int | float:
    amount = parse_amount(in_digits(text.rstrip(".")))
    # "1,234" is read as English writes it.
    number = amount and (amount.with_comma if amount.with_point is None else amount.with_point)
    if number is None or not math.isfinite(number) or (is_whole and number != int(number)):
        raise ValueError
    return int(number) if number == int(number) else float(number)
