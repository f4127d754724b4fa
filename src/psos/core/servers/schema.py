"""An added tool's JSON schema. Its maker is not trusted, so using it fetches nothing and soon ends."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from pydantic import JsonValue
from pydantic_core import SchemaError, SchemaValidator, core_schema

from psos.errors import PsosError

MOST_PARTS = 5000
MOST_DEPTH = 40
# Checking these could take for ever, or lead elsewhere. They are left to the tool.
UNCHECKED = frozenset(
    {"$ref", "$dynamicRef", "$recursiveRef", "$schema", "$id", "$defs", "patternProperties"}
    | {"unevaluatedProperties", "unevaluatedItems"}
)
Schema = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str = ""  # a JSON type, or "" for any. For a list, that of its items.
    is_list: bool = False
    required: bool = False
    description: str = ""
    choices: tuple[JsonValue, ...] = ()

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "number")


@dataclass(frozen=True)
class Fault:
    parameter: str  # "" if no single one is to blame
    why: str


def parameters(schema: Schema) -> list[Parameter]:
    """The required ones first."""
    whole = _spelled_out(schema)
    required = whole.get("required", [])
    parts = {name: {} for name in required} | whole.get("properties", {})
    return [_parameter(name, part, name in required) for name, part in parts.items()]


def require_usable(schema: Schema) -> None:
    import jsonschema

    try:
        _dialect(schema).check_schema(_spelled_out(schema), format_checker=None)
        parameters(schema)
    except (jsonschema.SchemaError, TypeError, AttributeError):
        raise PsosError("Its schema is not a valid JSON schema.") from None


def fault(schema: Schema, arguments: Mapping[str, JsonValue]) -> Fault | None:
    import jsonschema

    def pattern(validator: object, source: str, value: object, part: object) -> Iterator[Exception]:
        if isinstance(value, str) and not _fits(source, value):
            yield jsonschema.ValidationError(f"{value!r} does not match {source!r}")

    validator = jsonschema.validators.extend(_dialect(schema), {"pattern": pattern})(_spelled_out(schema))
    error = next(validator.iter_errors(arguments), None)
    return Fault(str(error.path[0]) if error.path else "", error.message[:200]) if error else None


def _dialect(schema: Schema) -> Any:
    import jsonschema

    return jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)


def _fits(pattern: str, text: str) -> bool:
    """By pydantic's matcher, which takes linear time. What that cannot read is left to the tool."""
    try:
        matcher = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex"))
    except SchemaError:
        return True
    return matcher.isinstance_python(text)


def _spelled_out(schema: Schema) -> dict[str, Any]:
    """With each reference replaced by what it names. One that leads away, or in a circle, allows anything."""
    parts = count()

    def spelled(part: Any, followed: tuple[str, ...], depth: int) -> Any:
        if next(parts) > MOST_PARTS or depth > MOST_DEPTH:
            raise PsosError("Its schema is too large, or nested too deeply.")
        if isinstance(part, list):
            return [spelled(item, followed, depth + 1) for item in part]
        if not isinstance(part, Mapping):
            return part
        unchecked = UNCHECKED | ({"additionalProperties"} if "patternProperties" in part else set())
        own = {
            key: spelled(value, followed, depth + 1) for key, value in part.items() if key not in unchecked
        }
        if not isinstance(reference := part.get("$ref"), str) or reference in followed:
            return own
        return {**spelled(_named(schema, reference), (*followed, reference), depth + 1), **own}

    return dict(spelled(schema, (), 0))


def _named(schema: Schema, reference: str) -> Schema:
    start, *path = reference.split("/")
    found: Any = schema if start == "#" else None
    with suppress(KeyError, TypeError):
        for key in path:
            found = found[key.replace("~1", "/").replace("~0", "~")]
        if isinstance(found, Mapping):
            return found
    return {}


def _parameter(name: str, part: Any, required: bool) -> Parameter:
    whole = _unwrapped(part)
    item = _unwrapped(whole.get("items")) if (is_list := _kind(whole) == "array") else whole
    choices = item.get("enum", [item["const"]] if "const" in item else [])
    description = " ".join(str(whole.get("description", "")).split())
    return Parameter(name, _kind(item), is_list, required, description, tuple(choices))


def _unwrapped(part: Any) -> Schema:
    """ "A text or null" is a text."""
    if not isinstance(part, Mapping):
        return {}
    ways = (way for key in ("anyOf", "oneOf", "allOf") for way in part.get(key, []))
    real = [way for way in ways if isinstance(way, Mapping) and way.get("type") != "null"]
    return {**real[0], **part} if len(real) == 1 else part


def _kind(part: Schema) -> str:
    named = part.get("type", [])
    kinds = [kind for kind in ([named] if isinstance(named, str) else named) if kind != "null"]
    return str(kinds[0]) if len(kinds) == 1 else ""
