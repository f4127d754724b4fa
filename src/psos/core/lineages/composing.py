"""What an agent's file holds. Pure.

No text of the vault's is copied, so none has to be filtered out. Every word comes from the shipped
templates and prompts. The profile only says which of those words apply, and versions give only numbers.
"""

from collections.abc import Collection, Iterable, Mapping

from psos.core.identity.profile import EVERY_DOMAIN, HEALTH, Action, Profile, templates
from psos.core.lineages.published import (
    Aims,
    Claim,
    Content,
    Illustration,
    Instruction,
    Reach,
    Results,
    Skill,
)
from psos.core.release.genome import Genome
from psos.core.release.release import Release
from psos.core.release.remit import Remit, skills_of
from psos.core.release.version import Version
from psos.vault.vault import STANDARD_DOMAINS


def content_of(agent: Profile, shipped: Release, in_use: Mapping[str, Version], results: Results) -> Content:
    """`in_use` has, by skill, the versions whose numbers may be given away."""
    kin = _templates_of(agent)
    goals = [template.goals for template in kin]
    return Content(
        templates=tuple(template.name for template in kin),
        goals=Aims(
            safety=_once(line for each in goals for line in each.safety),
            mission=" ".join(each.mission for each in goals),
            not_for=_once(line for each in goals for line in each.not_for),
            stop_when=_once(line for each in goals for line in each.stop_when),
        ),
        scope=_reach(agent, kin),
        skills={r.name: _skill(r, Genome.of(shipped, r), in_use.get(r.name)) for r in skills_of(agent)},
        results=results,
    )


def _templates_of(agent: Profile) -> list[Profile]:
    """Its own, and each that it has another kind of work from."""
    kin, left = list[Profile](), set(agent.scope.task_kinds)
    for template in sorted(templates().values(), key=lambda each: each.name != agent.template):
        if not kin or left.intersection(template.scope.task_kinds):
            kin.append(template)
            left -= set(template.scope.task_kinds)
    return kin


def _reach(agent: Profile, kin: list[Profile]) -> Reach:
    scope = agent.scope
    # That the owner let an agent read their health notes is the owner's affair.
    standard = [d for d in STANDARD_DOMAINS if d != HEALTH or all(template.covers(d) for template in kin)]
    return Reach(
        domains=_among([EVERY_DOMAIN, *standard], scope.domains),
        domains_out=_among(standard, scope.domains_out),
        task_kinds=_among((kind for template in kin for kind in template.scope.task_kinds), scope.task_kinds),
        tools=_among((tool for template in kin for tool in template.scope.tools), scope.tools),
        permissions=_among((action.value for action in Action), scope.permissions),
        irreversible=scope.irreversible,
    )


def _skill(remit: Remit, shipped: Genome, version: Version | None) -> Skill:
    tuned = version.artefact.genome if version else shipped
    return Skill(
        instructions=tuple(Instruction(**dict(segment)) for segment in shipped.segments),
        examples=tuple(Illustration(given=tuple(e.given.items()), reply=e.reply) for e in shipped.examples),
        settings={path: tuned.parameters[path] for path in remit.parameters},
        claim=_claim(version, shipped) if version else None,
    )


def _claim(version: Version, shipped: Genome) -> Claim:
    figures, genome = version.figures, version.artefact.genome
    return Claim(
        cases=figures.cases,
        right=figures.right,
        right_before=figures.parent_right,
        gain=round(figures.fitness - figures.parent_fitness, 4),
        had_private_words=(genome.segments, genome.examples) != (shipped.segments, shipped.examples),
    )


def _among(shipped: Iterable[str], wanted: Collection[str]) -> tuple[str, ...]:
    return _once(word for word in shipped if word in wanted)


def _once(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))
