"""What may be made of a stranger's release. It can narrow what is here, and adds nothing. Pure."""

from collections.abc import Callable

from psos.core.identity.profile import Action, Profile, templates
from psos.core.lineages.published import Content, Reach
from psos.core.release.genome import Genome
from psos.core.release.release import Release
from psos.core.release.remit import Remit
from psos.errors import PsosError


def bounds(content: Content, built_in: Callable[[str], Profile], granted: tuple[str, ...]) -> list[Profile]:
    """The profiles that a fork stays within. All their words are local: the file's goals reach no prompt.

    A file whose agent read only its maker's own domains names none, and gets those that are `granted`.
    """
    if unknown := [name for name in content.templates if name not in templates()]:
        raise PsosError(f"It is an agent of the kind “{unknown[0]}”, which this program does not have.")
    asked, local = content.scope, []
    for template in map(templates().__getitem__, content.templates):
        # What the owner has taken from the built-in agent, a file does not give back.
        local += [template, template.but(scope=built_in(template.name).scope)]
    local = [_narrowed(each, asked) for each in local]
    scope = local[0].scope.but(
        domains=asked.domains or granted,
        domains_out=asked.domains_out,
        permissions=tuple(action for action in Action if action in asked.permissions),
        irreversible=asked.irreversible,
    )
    return [*local, local[0].but(scope=scope)]


def withheld(content: Content, agent: Profile) -> list[str]:
    """The permissions that a release names, and that the agent does not have or get."""
    return [name for name in content.scope.permissions if name not in agent.scope.permissions]


def obstacle(genome: Genome, shipped: Release, remit: Remit) -> str:
    """Why a skill's version may not even be tried."""
    dropped = {s.name for s in shipped.programs[remit.program].segments} - {s.name for s in genome.segments}
    parts = ", ".join(sorted(genome.trespasses(shipped, remit) | dropped))
    return parts and f"It changes what no version may, or is for another version of this program: {parts}."


def _narrowed(local: Profile, asked: Reach) -> Profile:
    kinds = tuple(kind for kind in local.scope.task_kinds if kind in asked.task_kinds)
    tools = tuple(tool for tool in local.scope.tools if tool in asked.tools)
    return local.but(scope=local.scope.but(task_kinds=kinds, tools=tools))
