"""The eleven parts of a self-model. Pure: each is read off the agent's footing."""

from collections.abc import Iterator, Sequence

from psos.core.governance.audit import OWNER
from psos.core.identity.contact import obstacle
from psos.core.identity.heredity import domains_in_words
from psos.core.identity.profile import Life
from psos.core.identity.self_model import AUDIT, LINKED, Line, tool_links
from psos.core.identity.selves import experience
from psos.core.identity.selves.footing import Footing
from psos.core.inference.jobs import Role
from psos.core.links import Link
from psos.text.counting import counted

MADE = {
    "clone": "cloned from {}",
    "fork": "forked from the lineage {}",
    "derive": "derived from the {} template",
    "recombine": "recombined from {}",
}
LIVES = {
    Life.QUARANTINED: "I am quarantined, and can do nothing until you activate me.",
    Life.RETIRED: "I am retired, and do no work.",
}


def parts_of(footing: Footing, changes: Sequence[Line]) -> dict[str, tuple[Line, ...]]:
    return {
        "Identity and lineage": tuple(_identity(footing)),
        "Goals": tuple(_goals(footing)),
        "Scope": tuple(_scope(footing)),
        "Competence": tuple(experience.competence(footing)),
        "Limits of knowledge": tuple(_limits(footing)),
        "Uncertainty": tuple(experience.uncertainty(footing)),
        "Task state": tuple(experience.task_state(footing)),
        "Tools and authority": tuple(_authority(footing)),
        "Relationships": tuple(_relationships(footing)),
        "History": (*experience.history(footing), *changes),
        "Improvement": tuple(_improvement(footing)),
    }


def _release(release: str) -> tuple[Link, ...]:
    return (Link(kind="release", id=release, label=f"release {release[:8]}"),)


def _identity(footing: Footing) -> Iterator[Line]:
    agent, runtime = footing.law.agent, footing.runtime
    said = [
        f"I am the {agent.title or agent.name}, made from the {agent.template} template and signed by you."
    ]
    if origin := agent.origin:
        made = MADE[origin.how].format(" and ".join(origin.parents))
        said = [
            f"I am the {agent.name} agent, {made}, with a key of my own.",
            f"The {origin.by} agent proposed me." * (origin.by != OWNER),
            "I retire after one deliverable." * origin.is_ephemeral,
            *(f"Inherited. {part}." for part in origin.inherited),
            *(f"Left out. {part}." for part in origin.left_out),
        ]
    yield from (Line(text=text, links=footing.profile) for text in (*said, LIVES.get(agent.life)) if text)
    if model := runtime.models.get(Role.CHAT):
        learned = " and ".join(
            f"version {version} of the {skill} skill" for skill, version in runtime.versions
        )
        text = f"I run on {model.name}{', with ' * bool(learned)}{learned}."
        yield Line(text=text, links=_release(runtime.release))


def _goals(footing: Footing) -> Iterator[Line]:
    goals = footing.law.agent.goals
    for layer, text in (
        ("Safety", " ".join(goals.safety)),
        ("Mission", goals.mission),
        ("Yours", "I follow the goal that you set in my profile." if goals.owner else ""),
        ("Improvement", goals.improvement),
        ("Not for", ", ".join(goals.not_for)),
        ("I stop when", ", ".join(goals.stop_when)),
        ("Never changes", ", ".join(goals.never_changes)),
    ):
        if text:
            yield Line(text=f"{layer}: {text}", links=footing.profile)


def _scope(footing: Footing) -> Iterator[Line]:
    agent, links = footing.law.agent, footing.profile
    work = ", ".join(agent.scope.task_kinds) or "none"
    yield Line(text=f"Domains: {domains_in_words(agent.scope)}. Work: {work}.", links=links)
    yield Line(text=f"Permissions: {', '.join(agent.scope.permissions) or 'none'}.", links=links)


def _limits(footing: Footing) -> Iterator[Line]:
    skills = footing.skills
    text = "I know only what is in my domains, and what you or another agent hand me."
    yield Line(text=text, links=footing.profile)
    if untried := [name for name, skill in skills.items() if not skill.tasks]:
        yield Line(
            text=f"I have no checked outcome yet for: {', '.join(untried)}.", links=tool_links(untried)
        )
    yield from cautions(footing)


def cautions(footing: Footing) -> Iterator[Line]:
    """The limits that have come about, and that no report leaves out."""
    if stale := [name for name, skill in footing.skills.items() if skill.stale]:
        text = f"My record predates a change of model or tool for: {', '.join(stale)}."
        yield Line(text=text, links=tool_links(stale))
    if gone := [name for name in footing.law.agent.scope.tools if name not in footing.tools]:
        yield Line(text=f"No longer installed: {', '.join(gone)}.", links=footing.profile)
    for why in dict.fromkeys(footing.hindrances.values()):
        names = [name for name, its in footing.hindrances.items() if its == why]
        yield Line(text=f"I cannot use {', '.join(names)} now. {why}", links=tool_links(names))


def _authority(footing: Footing) -> Iterator[Line]:
    autonomy, held, version = footing.law.autonomy, footing.law.agent.scope.permissions, footing.constitution
    ready = [name for name in footing.tools if name not in footing.hindrances]
    cells = "; ".join(f"{action}: {cell}" for action, cell in autonomy.cells.items() if action in held)
    yield Line(text=f"Ready: {', '.join(ready) or 'no tool'}.", links=tool_links(ready) or footing.profile)
    yield Line(
        text=f"Level {autonomy.level}, {autonomy.name}. {cells or 'No action'}.", links=footing.profile
    )
    yield Line(text=f"Accounts lent to me: {', '.join(footing.accounts) or 'none'}.", links=footing.profile)
    link = Link(kind="constitution", id=str(version), label=f"version {version}")
    yield Line(text="I act under your constitution, which I cannot change.", links=(link,))
    if footing.is_stopped:
        yield Line(text="I am stopped until you resume.", links=(AUDIT,))


def _relationships(footing: Footing) -> Iterator[Line]:
    name, own, relations = footing.law.agent.name, footing.law.contact, footing.relations
    peers = relations.peers if footing.law.agent.life is Life.ACTIVE else {}
    to = [peer for peer, its in peers.items() if not obstacle(name, own, peer, its)]
    by = [peer for peer, its in peers.items() if not obstacle(peer, its, name, own)]
    yield Line(text=f"I answer to you alone. My contact state is {own.state}.", links=footing.profile)
    yield Line(text=f"I may send to: {', '.join(to) or 'nobody'}.", links=footing.profile)
    yield Line(text=f"I may receive from: {', '.join(by) or 'nobody'}.", links=footing.profile)
    for peer in sorted(relations.sent | relations.received):
        sent, received = counted(relations.sent[peer], "message"), relations.received[peer]
        yield Line(text=f"In 30 days I sent {peer} {sent}, and received {received}.", links=(AUDIT,))


def _improvement(footing: Footing) -> Iterator[Line]:
    habits = footing.habits
    links = tuple(Link(kind="memory", id=memory.id, label="habit") for memory in habits[-LINKED:])
    text = f"I learn by tested versions, and by habits that you accept. I have proposed {len(habits)}."
    yield Line(text=text, links=links or footing.profile)
    if good := footing.runtime.known_good:
        yield Line(text="A verified task has confirmed a release to go back to.", links=_release(good))
