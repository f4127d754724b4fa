import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.agents.tools.added.naming import named, without_name
from psos.agents.tools.added.spotting import Spotting
from psos.agents.tools.added.values import as_typed, parameters_of, valued
from psos.agents.tools.job import Unclear
from psos.core.servers.schema import fault, require_usable
from psos.errors import PsosError
from tests.servers import manifest

TEXT, WHOLE, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
TRIP = manifest(
    "trips.plan_trip",
    ["city"],
    city=TEXT,
    days={"anyOf": [WHOLE | {"maximum": 30}, {"type": "null"}]},
    by={"enum": ["train", "night_bus"]},
    direct={"type": "boolean"},
    stops={"type": "array", "items": TEXT},
)
AREA = manifest("shapes.area", ["width", "height"], width=NUMBER, height=NUMBER)
MEAN = manifest("mean", ["values"], values={"type": "array", "items": NUMBER})


def plainly(tool, typed):
    return valued(tool, Spotting(parameters_of(tool), without_name(tool, typed)).found)


@pytest.mark.parametrize(
    ("tool", "typed", "arguments"),
    [
        (TRIP, "plan_trip city=New York days=3", {"city": "New York", "days": 3}),
        (TRIP, "Use plan_trip with days: 2, city: Oslo", {"city": "Oslo", "days": 2}),
        (TRIP, 'plan_trip city="days=9" direct=no', {"city": "days=9", "direct": False}),
        (TRIP, 'plan_trip {"city": "A\\nB", "stops": ["x"]}', {"city": "A\nB", "stops": ["x"]}),
        (TRIP, "Plan five days in “Área 51” by night bus", {"city": "Área 51", "days": 5, "by": "night_bus"}),
        (TRIP, "a direct trip to 'Ghent'", {"city": "Ghent", "direct": True}),
        (
            TRIP,
            'plan_trip stops=Ulm, "A, B" and Bad Tölz city=X',
            {"city": "X", "stops": ["Ulm", "A, B", "Bad Tölz"]},
        ),
        (AREA, "area for width 1,200 height 2.5", {"width": 1200, "height": 2.5}),
        (AREA, "3 height and -4 width", {"width": -4, "height": 3}),
        (MEAN, "the mean of 1, 2.5 and twenty-one", {"values": [1, 2.5, 21]}),
        (MEAN, "mean values=[1, 2]", {"values": [1, 2]}),
        (MEAN, "the mean of 1,2,3", {"values": [1, 2, 3]}),
    ],
)
def test_plain_arguments_are_read_by_code(tool, typed, arguments):
    assert plainly(tool, typed) == arguments


@pytest.mark.parametrize(
    ("words", "slot"),
    [
        ({}, "city"),
        *(({"city": "X", slot: bad}, slot) for slot, bad in (("days", "2.5"), ("days", "31"), ("by", "air"))),
    ],
)
def test_what_is_missing_or_does_not_fit_is_asked_for(words, slot):
    with pytest.raises(Unclear) as asked:
        valued(TRIP, words)
    assert asked.value.slot == slot


@given(st.text(), st.integers(-(10**12), 30), st.lists(st.text(), max_size=3))
def test_any_value_comes_back_from_its_words(city, days, stops):
    arguments = {"city": city, "days": days, "stops": stops}
    assert valued(TRIP, {name: as_typed(value) for name, value in arguments.items()}) == arguments


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Call shapes.area on 2 and 3", ["shapes.area"]),
        ("use the plan trip tool for Rome", ["trips.plan_trip"]),
        ("`mean` tool: 1 2", ["mean"]),
        ("area width=2 height=3", ["shapes.area"]),
        ("What does this area mean?", []),
        ('Write "use plan_trip" into plan_trip.txt', []),
        ("Work it out, but do not use the area tool", []),
    ],
)
def test_a_tool_is_named_only_where_the_words_call_on_it(typed, names):
    assert [tool.name for tool in named([TRIP, AREA, MEAN], typed)] == names


def test_a_schema_cannot_make_its_check_endless_or_lead_elsewhere():
    slow = {"properties": {"a": {"pattern": "^(a+)+$"}, "b": {"$ref": "elsewhere.json"}, "c": {"$ref": "#"}}}
    assert fault(slow, {"a": "a" * 100 + "!"}).parameter == "a" and not fault(
        slow, {"a": "aa", "b": 1, "c": {}}
    )
    doubling = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(30)}
    with pytest.raises(PsosError, match="too large"):
        require_usable({"$defs": doubling, "$ref": "#/$defs/0"})
