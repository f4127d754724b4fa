"""A lineage file in plain words, for the window and the terminal alike."""

import time
from collections.abc import Iterator

from psos.app.improving import wording as improving
from psos.app.lineages.lineages import Pedigree
from psos.app.lineages.offers import Offer
from psos.app.lineages.standing import claimed, tasks
from psos.app.wording import moment
from psos.core.lineages.chain import Chain
from psos.core.lineages.published import Published, Skill
from psos.core.release.genome import Genome
from psos.core.release.release import Release
from psos.core.release.remit import remits
from psos.text.counting import counted

NEVER_HELD = (
    "It holds no documents, chats, tasks or memories, no words learned from them, and none of your own "
    "goals, names, domains, hosts, accounts or servers."
)
CLAIMS = "Its maker claims:"
COMPARE = "Ask its maker for the fingerprint by another way, such as a call, and compare all of it."


def summary(chain: Chain, shipped: Release) -> Iterator[tuple[str, str]]:
    """Of its newest release."""
    content, scope = chain.newest.content, chain.newest.content.scope
    yield "Fingerprint", chain.key
    yield "Releases", f"{len(chain.sealed):,}, the newest dated {chain.newest.made}"
    yield "Kind", " and ".join(content.templates)
    yield "Mission", content.goals.mission
    yield "Permissions", ", ".join(scope.permissions) or "none"
    yield (
        "Domains",
        ", ".join("all but health" if name == "*" else name for name in scope.domains) or "none named",
    )
    yield "Tools", f"{len(scope.tools):,}"
    changed = [name for name, skill in content.skills.items() if _differs(name, skill, shipped)]
    yield "Changed skills", ", ".join(changed) or "none: all are as shipped"
    claims = [f"{name}: {claimed(skill.claim)}" for name, skill in content.skills.items() if skill.claim]
    yield "Its maker claims", " ".join([tasks(content.results), *claims])


def upstream(found: Pedigree) -> Iterator[tuple[str, str]]:
    if not found.upstream:
        return
    ties = found.ties
    yield "Fingerprint", found.upstream.key + ("" if found.is_trusted else " (you no longer trust it)")
    stays = f" You stay on release {ties.stays_on}." * bool(ties.stays_on)
    yield "Releases", f"You hold {len(found.upstream.sealed):,}.{stays}"
    if ties.put_off > time.time():
        yield "Put off until", moment(ties.put_off)
    if ties.folder:
        yield "Folder", ties.folder
    if ties.checked:
        yield "Last look", f"{moment(ties.checked)}. {ties.problem}".strip()
    if ties.folder and found.cannot_receive:
        yield "Not looking", found.cannot_receive
    if found.withheld:
        yield "Not given", f"{', '.join(found.withheld)}. A release never adds a permission."


def fate(found: Pedigree, offer: Offer) -> str:
    for report in (report for report in found.versions if report.version == offer.tested):
        return " ".join([f"Tested here. {improving.standing(report)}.", *report.reasons])
    return offer.obstacle or "Not tested here yet."


def claim(offer: Offer) -> str:
    return f"{CLAIMS} {claimed(offer.claim)}" if offer.claim else ""


def release_line(release: Published) -> str:
    tuned = sum(bool(skill.claim) for skill in release.content.skills.values())
    improved = f", with {counted(tuned, 'improved skill')}" * bool(tuned)
    return f"Release {release.number}, dated {release.made}{improved}"


def news(count: int) -> str:
    return f"{counted(count, 'new release')}. Nothing has changed yet." if count else "Nothing new."


def _differs(name: str, skill: Skill, shipped: Release) -> bool:
    return name not in remits() or skill.genome != Genome.of(shipped, remits()[name])
