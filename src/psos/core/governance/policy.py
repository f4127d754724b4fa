"""Decides whether an agent may do something. Pure: no storage, clock or model.

- What the agent's profile does not list is denied.
- What no rule allows is denied.
- No rule can open a compartment that the owner has not included in this request.
"""

from dataclasses import dataclass
from typing import Literal

from psos.core.identity.profile import Action, Profile
from psos.errors import PsosError
from psos.records import Record


class Denied(PsosError):
    pass


class Rule(Record):
    action: Action
    compartments: Literal["never", "when included"] = "never"


class Policy(Record):
    version: int
    token_budget: int
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Reach:
    """A domain that an action would touch."""

    domain: str
    compartment: bool
    included: bool  # the owner named it for this request


def objection(
    policy: Policy, agent: Profile, action: Action, reaches: tuple[Reach, ...], tokens_spent: int
) -> str | None:
    """Why the action is denied, or None if it is allowed."""
    rules = [rule for rule in policy.rules if rule.action is action]
    if action not in agent.permissions:
        return f"The {agent.name} agent has no permission to {action}."
    if not rules:
        return f"No rule allows agents to {action}."
    if action is Action.INFER and tokens_spent >= policy.token_budget:
        return "This request has used up its budget of tokens."
    for reach in reaches:
        if not agent.covers(reach.domain):
            return f"The {agent.name} agent may not use the {reach.domain} domain."
        if reach.compartment and not (reach.included and any(rule.compartments != "never" for rule in rules)):
            return f"The {reach.domain} domain is a compartment, and is closed to this request."
    return None
