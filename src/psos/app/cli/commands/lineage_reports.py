"""Lineage files, and what is known of an agent's lineage, as JSON and as text."""

import time
from collections.abc import Iterator

from psos.app.cli.command import moment
from psos.app.cli.commands import release_reports
from psos.app.cli.commands.release_reports import Described, joined, section
from psos.app.lineages import wording
from psos.app.lineages.lineages import Pedigree
from psos.app.lineages.offers import Offer
from psos.core.lineages.chain import Chain
from psos.core.release.release import Release


def chain(found: Chain, shipped: Release) -> Described:
    content = found.newest.content
    value = {"fingerprint": found.key, "releases": len(found.sealed), "made": found.newest.made}
    return (
        value | {"templates": content.templates, "scope": content.scope, "skills": list(content.skills)},
        "\n".join(f"  {name}: {said}" for name, said in wording.summary(found, shipped)),
    )


def pedigree(found: Pedigree) -> Described:
    versions, offers = (
        list(map(release_reports.brief, found.versions)),
        [_offer(found, o) for o in found.offers],
    )
    ties = found.ties
    upstream = found.upstream and {
        "fingerprint": found.upstream.key,
        "trusted": found.is_trusted,
        "releases": len(found.upstream.sealed),
        "folder": ties.folder or None,
        "checked": moment(ties.checked) if ties.checked else None,
        "problem": ties.problem,
        "stays_on": ties.stays_on or None,
        "put_off_until": moment(ties.put_off) if ties.put_off > time.time() else None,
        "withheld": found.withheld,
    }
    value: dict[str, object] = {
        "agent": found.agent.name,
        "fingerprint": found.given.key,
        "versions": [each for each, _ in versions],
        "exported": [{"number": each.number, "made": each.made} for each in found.given.releases],
        "upstream": upstream,
        "offers": [each for each, _ in offers],
        "standing": found.standing,
    }
    return value, joined(
        f"{found.agent.name}  {found.given.key}",
        section("Versions", [text for _, text in versions] or ["Every skill runs as it was shipped."]),
        section("Exported", map(wording.release_line, found.given.releases)),
        section("Upstream", (f"{name}: {said}" for name, said in wording.upstream(found))),
        section("Offers", (text for _, text in offers)),
        section("Standing", _standing(found)),
    )


def _offer(within: Pedigree, offer: Offer) -> Described:
    value: dict[str, object] = {
        "release": offer.upstream.number,
        "skill": offer.remit.name,
        "open": offer.is_open,
        "changes": list(offer.changes),
        "claim": offer.claim,
        "obstacle": offer.obstacle,
        "version": offer.tested and offer.tested.id,
    }
    onward = f" Test it with `psos lineage take {within.agent.name}`." * offer.is_open
    first = f"Release {offer.upstream.number}, {offer.remit.title}. {wording.fate(within, offer)}{onward}"
    return value, "\n    ".join(filter(None, [first, wording.claim(offer), *offer.changes]))


def _standing(found: Pedigree) -> Iterator[str]:
    for measure in found.standing:
        yield f"{measure.name}: {measure.seen}"
        if measure.claimed:
            yield f"  {wording.CLAIMS} {measure.claimed}"
