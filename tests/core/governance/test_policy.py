from dataclasses import replace
from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.core.governance.autonomy import TABLE, Autonomy, Cell, choices
from psos.core.governance.constitution import Constitution, Rules
from psos.core.governance.patterns import matching
from psos.core.governance.policy import Deed, Law, Policy, Reach, Rule, Verdict, rule
from psos.core.identity.profile import Action, Profile, Remit
from psos.errors import PsosError

NOON = time(12)
OPEN = Law(
    Policy(version=1, token_budget=1, rules=[Rule(action=action) for action in Action]),
    Constitution(rules=Rules(hosts=["*.listed.example"], recipients=["*@granted.example"])),
    Profile(name="a", scope=Remit(domains=["*"], permissions=list(Action), irreversible=True)),
    Autonomy(level=4),
)
FREEDOM = [Verdict.DENY, Verdict.ASK, Verdict.ALLOW]
ACTIONS, LEVELS = st.sampled_from(Action), st.integers(0, 4)
RULES = st.builds(Rule, action=ACTIONS, compartments=st.sampled_from(["never", "when included"]))
REACHES = st.builds(Reach, st.sampled_from(["work", "health"]), st.booleans(), st.booleans())
CELLS = st.sampled_from([(action, cell) for action in TABLE for cell in choices(action)])
DEEDS = [
    Deed(action, only_new=new, undoable=undoable, host=host, recipients=(to,))
    for action in Action
    for new, undoable in ((True, True), (False, True), (False, False))
    for host, to in (("a.listed.example", "a@granted.example"), ("other.example", "a@other.example"))
]


@st.composite
def autonomies(draw):
    autonomy = Autonomy(level=draw(LEVELS))
    for move in draw(st.lists(LEVELS | CELLS, max_size=6)):
        autonomy = autonomy.at(move) if isinstance(move, int) else autonomy.adjusting(*move)
    return autonomy


def verdict(deed, now=NOON, **changes):
    return rule(replace(OPEN, **changes), deed, now).verdict


def holding(**scope):
    return OPEN.agent.but(scope=OPEN.agent.scope.but(**scope))


@given(st.lists(RULES), st.lists(ACTIONS), st.lists(st.sampled_from(["*", "work"])), REACHES)
def test_nothing_is_allowed_without_a_rule_a_permission_and_the_owners_consent(
    rules, permissions, domains, reach
):
    law = {"policy": OPEN.policy.but(rules=rules), "agent": holding(permissions=permissions, domains=domains)}
    for action in Action:
        opened = reach.included and Rule(action=action, compartments="when included") in rules
        opened &= action not in (Action.NETWORK, Action.MESSAGE)
        ruled = action in permissions and any(one.action is action for one in rules)
        covered = ("*" in domains and reach.domain != "health") or reach.domain in domains
        denied = verdict(Deed(action, reaches=(reach,)), **law) is Verdict.DENY
        assert denied != (ruled and covered and (opened or not reach.compartment))


@given(autonomies(), st.lists(ACTIONS))
def test_no_setting_of_the_slider_adds_a_permission(autonomy, permissions):
    agent = holding(permissions=permissions)
    for deed in DEEDS:
        assert deed.action in permissions or verdict(deed, agent=agent, autonomy=autonomy) is Verdict.DENY


@given(autonomies(), LEVELS)
def test_a_lower_level_never_allows_more(autonomy, level):
    lower = autonomy.within(level)
    assert lower.level == min(level, autonomy.level)
    for deed in DEEDS:
        assert FREEDOM.index(verdict(deed, autonomy=lower)) <= FREEDOM.index(verdict(deed, autonomy=autonomy))


@given(st.lists(LEVELS))
def test_a_tightened_cell_stays_so_wherever_the_slider_has_been(levels):
    autonomy = Autonomy().adjusting(Action.NETWORK, Cell.NO)
    for level in (*levels, 4):
        autonomy = autonomy.at(level)
    assert autonomy.cells[Action.NETWORK] is Cell.NO


@pytest.mark.parametrize(
    ("deed", "by_level"),
    [
        (Deed(Action.PLAN), "ask ask allow allow allow"),
        (Deed(Action.READ), "ask allow allow allow allow"),
        (Deed(Action.WRITE, only_new=True), "deny ask allow allow allow"),
        (Deed(Action.WRITE), "deny ask ask allow allow"),
        (Deed(Action.WRITE, undoable=False), "deny ask ask ask ask"),
        (Deed(Action.WRITE, only_new=True, unvouched="x"), "deny ask ask ask ask"),
        (Deed(Action.TEST), "deny ask allow allow allow"),
        (Deed(Action.RECOVER), "ask ask allow allow allow"),
        (Deed(Action.INSTALL), "deny ask ask allow allow"),
        (Deed(Action.NETWORK, host="a.listed.example"), "deny ask ask allow allow"),
        (Deed(Action.NETWORK, host="a.listed.example.other.example"), "deny ask ask ask ask"),
        (Deed(Action.MESSAGE, recipients=("A@granted.example",)), "deny ask ask ask allow"),
        (Deed(Action.MESSAGE, recipients=("a@granted.example", "b@other.example")), "deny ask ask ask ask"),
        (Deed(Action.DEPLOY), "deny ask ask ask ask"),
        (Deed(Action.SPEND), "deny ask ask ask ask"),
    ],
)
def test_each_level_asks_as_its_profile_says(deed, by_level):
    assert [verdict(deed, autonomy=Autonomy(level=level)) for level in range(5)] == by_level.split()


@pytest.mark.parametrize(
    ("hours", "inside", "outside"), [("8-20", (8, 19), (7, 20)), ("22:00 to 6", (22, 5), (6, 21))]
)
def test_outside_its_hours_an_agent_may_look_but_not_act(hours, inside, outside):
    law = {"constitution": Constitution(rules=Rules(hours=hours))}
    for hour in (*inside, *outside):
        assert (verdict(Deed(Action.WRITE), time(hour), **law) is Verdict.ALLOW) == (hour in inside)
        assert verdict(Deed(Action.READ), time(hour), **law) is Verdict.ALLOW


@pytest.mark.parametrize(
    ("path", "pattern", "fits"),
    [
        ("/w/Tax/a.txt", "/w/tax", True),
        ("/w/taxi/a.txt", "/w/tax", False),
        ("/w/[old]/a.txt", "/w/[old]", True),
        ("/w/2024/private/deep/a.txt", "/w/*/private", True),
        ("/w/KEY.PEM", "*.pem", True),
        ("/w/.ssh/config", ".ssh", True),
        ("/w/my.env", ".env", False),
    ],
)
def test_a_rule_covers_all_that_is_in_its_folder_and_nothing_beside_it(path, pattern, fits):
    assert (matching(path, (pattern,)) is not None) == fits


@pytest.mark.parametrize(
    "rules",
    [{"folders": ["~nobody-by-this-name/x"]}, {"closed": ["a/b"]}, {"hours": "8:75-9"}, {"colour": "red"}],
)
def test_a_clause_that_could_never_apply_is_refused_by_name(rules):
    with pytest.raises(PsosError, match=f"rules.{next(iter(rules))}"):
        Constitution.of({"rules": rules})
