"""What the audit log says of a task, and where that disagrees with the task's own records. Pure."""

from collections import Counter
from collections.abc import Iterator, Sequence

from psos.core.governance.audit import OWNER, Event
from psos.core.identity.profile import Action
from psos.core.process.log import Entry, What, stamp
from psos.core.tasks.acts import Act, Stage

OWNERS_OWN = ("undo", "cancel task", "overrule")
TALLIED = (Action.READ, Action.INFER, Action.CALCULATE)


def trail(events: Sequence[Event], acts: Sequence[Act]) -> Iterator[Entry]:
    """`events` are the task's, oldest first. "audit 7" is the seventh of them."""
    for number, event in enumerate(events, 1):
        if state := _state(event):
            facts = event.facts
            law = f"level {facts['level']} and policy version {facts['policy']}" if "policy" in facts else ""
            act, tool, when = facts.get("act", ""), facts.get("tool", ""), stamp(event.at)
            yield Entry(f"audit {number}", What.EVENT, law, event.action, state, None, act, tool, when)
    routine = Counter(e.action for e in events if e.allowed and e.action in TALLIED and "act" not in e.facts)
    for action, count in routine.items():
        yield Entry(f"audit {action}", What.TALLY, label=action, count=count)
    for number, gap in enumerate(_gaps(events, acts), 1):
        yield Entry(f"gap {number}", What.GAP, gap)


def _state(event: Event) -> str:
    """Empty for what the task's own records tell better."""
    if not event.allowed:
        return "" if event.action == "verify" else "refused"
    if event.actor == OWNER:
        decided = {"approve": "approved", "decline": "declined"}.get(event.action, "")
        return "owner" if event.action in OWNERS_OWN else decided
    return "made" if event.action == "made" else "ruled" if event.facts.get("stage") == "make" else ""


def _gaps(events: Sequence[Event], acts: Sequence[Act]) -> Iterator[str]:
    for act in acts:
        its = [event for event in events if event.facts.get("act") == act.id]
        states = {_state(event) for event in its}
        rulings = [event.facts.get("verdict") for event in its if _state(event) == "ruled"]
        if act.state in (Stage.BEGUN, Stage.MADE, Stage.UNDONE):
            if not rulings:
                yield f"Act {act.id} was begun, and the audit log holds no ruling that allows it."
            elif "allow" not in rulings and "approved" not in states:
                yield f"Act {act.id} needed your approval, and the audit log holds none."
        elif "made" in states:
            yield f"The audit log has act {act.id} as carried out, and the task's record does not."
        if act.state is Stage.MADE and "made" not in states:
            yield f"The task's record has act {act.id} as carried out, and the audit log does not."
        if act.approved and "approved" not in states:
            yield f"The task's record has act {act.id} as approved, and the audit log does not."
        if act.approved and act.approved != act.digest:
            yield f"Act {act.id} is not the change that you approved."
    made = {event.facts["act"] for event in events if event.action == "made" and "act" in event.facts}
    for lost in sorted(made - {act.id for act in acts}):
        yield f"The audit log has act {lost} as carried out, and the task has no record of it."
