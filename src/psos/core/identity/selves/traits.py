"""The facts about itself that an agent carries across a change, and how they are put to the owner."""

from collections.abc import Iterable, Iterator

from psos.core.identity.profile import EVERY_DOMAIN
from psos.core.identity.self_model import Kind, Trait
from psos.core.identity.selves.footing import Footing
from psos.core.memory.memory import Standing
from psos.core.release.kernel import digest

WORDING = {
    Kind.IDENTITY: "my identity and key",
    Kind.GOALS: "my goals, as signed",
    Kind.LIFE: "being {value}",
    Kind.MODEL: "the {name} model {value}",
    Kind.PROGRAM: "program {value} ({mark:.8})",
    Kind.VERSION: "version {value} of the {name} skill",
    Kind.LEVEL: "level {value}",
    Kind.CONTACT: "the contact state {value}",
    Kind.PERMISSION: "permission to {name}",
    Kind.DOMAIN: "access to {name}",
    Kind.ACCOUNT: "the account {name}",
    Kind.TOOL: "the {name} tool, version {value}",
    Kind.RECORD: "my record with {name}",
    Kind.HABIT: "a {value} habit",
    Kind.INHERITED: "{name}",
    Kind.LEFT_OUT: "{name}",
}
MANY = {
    Kind.MODEL: "models",
    Kind.PERMISSION: "permissions",
    Kind.TOOL: "tools",
    Kind.HABIT: "habits",
    Kind.RECORD: "records with tools",
}


def traits_of(footing: Footing) -> Iterator[Trait]:
    law, agent, runtime = footing.law, footing.law.agent, footing.runtime
    yield Trait(kind=Kind.IDENTITY, mark=agent.public_key)
    yield Trait(kind=Kind.GOALS, mark=digest(agent.goals.model_dump_json().encode()))
    yield Trait(kind=Kind.LIFE, value=agent.life)
    for role, model in sorted(runtime.models.items()):
        yield Trait(kind=Kind.MODEL, name=role, value=model.name, mark=model.fingerprint)
    yield Trait(kind=Kind.PROGRAM, value=runtime.program, mark=runtime.shipped)
    yield from (Trait(kind=Kind.VERSION, name=skill, value=version) for skill, version in runtime.versions)
    yield Trait(kind=Kind.LEVEL, value=str(law.autonomy.level))
    yield Trait(kind=Kind.CONTACT, value=law.contact.state)
    yield from (Trait(kind=Kind.PERMISSION, name=action) for action in agent.scope.permissions)
    yield from (Trait(kind=Kind.DOMAIN, name=domain) for domain in agent.scope.domains)
    yield from (Trait(kind=Kind.ACCOUNT, name=account) for account in footing.accounts)
    for name, tool in footing.tools.items():
        yield Trait(kind=Kind.TOOL, name=name, value=str(tool.version), mark=tool.pin)
    yield from (Trait(kind=Kind.RECORD, name=name) for name, skill in footing.skills.items() if skill.fresh)
    for habit in footing.habits:
        if habit.state in (Standing.PROPOSED, Standing.BELIEVED):
            yield Trait(kind=Kind.HABIT, name=habit.id, value=habit.state)
    if origin := agent.origin:
        yield from (Trait(kind=Kind.INHERITED, name=part) for part in origin.inherited)
        yield from (Trait(kind=Kind.LEFT_OUT, name=part) for part in origin.left_out)


def said(trait: Trait) -> str:
    if (trait.kind, trait.name) == (Kind.DOMAIN, EVERY_DOMAIN):
        return "access to your usual domains"
    return WORDING[trait.kind].format(**dict(trait))


def listed(traits: Iterable[Trait], most: int = 5) -> str:
    """More than `most` of one kind are only counted."""
    phrases, traits = list[str](), list(traits)
    for kind in Kind:
        alike = [trait for trait in traits if trait.kind is kind]
        phrases += [f"{len(alike)} {MANY[kind]}"] if kind in MANY and len(alike) > most else map(said, alike)
    return "; ".join(phrases)
