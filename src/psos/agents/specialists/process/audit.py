"""A formal audit: who allowed each act, by which rule, and whether the audit log agrees."""

from collections.abc import Iterator

from psos.agents.specialists.process.phrases import closing, plain, say
from psos.agents.specialists.process.review import section
from psos.agents.specialists.process.telling import told
from psos.core.process.account import Section, Sentence
from psos.core.process.log import Log, What
from psos.text.counting import counted

TALLIES = {"read": "to read", "infer": "to use a model", "calculate": "to calculate"}
AUTHORITY = {
    "allowed": "The policy allowed it, with no approval, by the rule",
    "approved": "You approved it. Approval was required by the rule",
    "declined": "You declined it. Approval was required by the rule",
    "waiting": "It awaits your approval, which is required by the rule",
    "lapsed": "The request for your approval lapsed. It was required by the rule",
}
STANDING = {
    "made": "It was carried out",
    "undone": "It was carried out, and later undone",
    "begun": "It was begun",
}
LOGGED = {"approved": "your approval", "declined": "your refusal", "made": "its completion"}


def audit(log: Log) -> list[Section]:
    acts = dict.fromkeys(entry.act for entry in log.all(What.LEAVE, What.ACT))
    tallies = tuple(
        say(f"The policy allowed the agent {TALLIES[one.label]} {_times(one.count or 0)}.", one)
        for one in log.all(What.TALLY)
    )
    sections = [
        Section(heading="Finding", sentences=tuple(_finding(log))),
        section("The task", log.all(What.REQUEST, What.END)),
        *(Section(heading=f"Act {n}", sentences=tuple(_act(log, act))) for n, act in enumerate(acts, 1)),
        Section(heading="Reading and models", sentences=tallies),
        section("Refusals", (entry for entry in log.all(What.EVENT) if entry.state == "refused")),
    ]
    audited = {one for made in sections for sentence in made.sentences for one in sentence.about}
    rest = (e for e in log.entries if (e.must_be_told or e.what is What.CHECK) and e.id not in audited)
    return [*sections, section("Other decisions, checks and failures", rest)]


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _finding(log: Log) -> Iterator[Sentence]:
    (chain,), gaps = log.all(What.CHAIN), log.all(What.GAP)
    if chain.is_failure:
        yield say(f"The audit log is broken, so it proves nothing: {closing(chain.text)}", chain)
    else:
        yield say(f"The audit log is whole, with {counted(chain.count or 0, 'record')}.", chain)
    yield from (sentence for entry in (*log.all(What.HANDOFF), *gaps) for sentence in told(entry))
    if not gaps and not chain.is_failure:
        begun = [act for act in log.all(What.ACT) if act.state in STANDING]
        said = "Each act that was begun has its ruling there, and your approval where it was needed."
        yield say(
            said if begun else "These records hold no act that was begun, and the audit log agrees.",
            chain,
            *begun,
        )


def _act(log: Log, act_id: str) -> Iterator[Sentence]:
    its = [entry for entry in log.entries if entry.act == act_id]
    act, leave = (next((e for e in its if e.what is what), None) for what in (What.ACT, What.LEAVE))
    if act:
        using = f", for the {act.tool} tool" if act.tool else ""
        yield say(f"The agent proposed act {act_id}{using}: {closing(act.text)}", act, shown=act.lines)
    elif leave:
        yield say(
            f"The agent sought leave, as act {act_id}: {closing(leave.label)}", leave, shown=leave.lines
        )
    if leave:
        yield say(f"{AUTHORITY[leave.state]} {closing(leave.text)}", leave)
    if act:
        yield say(f"{STANDING.get(act.state, 'It was not carried out')}.", act)
    ruling = next((entry for entry in reversed(its) if entry.state == "ruled"), None)
    for event in (entry for entry in its if entry.what is What.EVENT):
        if event is ruling:
            yield say(f"The audit log has its ruling on {event.when}, under {plain(event.text)}.", event)
        elif event.state in LOGGED and (act or event.state != "made"):
            yield say(f"The audit log has {LOGGED[event.state]} on {event.when}.", event)
