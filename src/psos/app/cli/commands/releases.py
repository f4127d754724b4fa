"""Commands that practise a skill, and that show, approve and take back its versions."""

from collections.abc import Sequence
from dataclasses import fields

from psos.app.cli.command import DONE, FAILED, Call, Command, option
from psos.app.cli.commands import release_reports as told
from psos.app.cli.commands.release_reports import Described
from psos.app.host import Host
from psos.app.improving import wording
from psos.app.improving.evolving import Wish
from psos.core.evaluation.run import Run
from psos.core.release.receipts import Receipt
from psos.core.release.release import base_of
from psos.core.release.version import SHIPPED
from psos.errors import PsosError
from psos.vault.vault import DEFAULT_DOMAIN

VERSION = option("id", metavar="ID", help="a version, from `psos release list`")


def _list(call: Call, described: Sequence[Described], otherwise: str = "") -> None:
    call.result([value for value, _ in described], "\n".join(text for _, text in described) or otherwise)


def _decided(call: Call, receipts: Sequence[Receipt]) -> None:
    call.result(told.receipts(receipts), "\n".join(map(wording.receipt, receipts)))


def run_result(host: Host, run: Run) -> Described:
    report = host.versions.run(run.id)
    return told.run_result(report, host.versions.report(run.version) if report.proposal else None)


def _unfinished(
    host: Host, skill: str | None = None, domain: str | None = None, agent: str = "", **rest: object
) -> Run:
    if rest:
        raise PsosError(f"A run that is resumed keeps its own {' and '.join(rest)}.")
    if run := host.versions.unfinished(skill, domain, agent):
        return run
    raise PsosError("There is no unfinished run to resume.")


def evolve(host: Host, call: Call) -> None:
    given = {f.name: value for f in fields(Wish) if (value := vars(call.args).get(f.name)) is not None}
    if call.args.resume:
        run = host.evolving.carry_on(_unfinished(host, **given), call.watch)
    else:
        run = host.evolving.start(Wish(**given), call.watch)
    call.result(*run_result(host, run))


def list_releases(host: Host, call: Call) -> None:
    skill, briefs, described = call.args.skill, host.versions.briefs(), []
    agent = call.args.agent and host.ledger.lineage.holder(call.args.agent).name
    for root in host.versions.roots(skill or Wish.skill, agent):
        if skill in (None, root.track.skill) and agent in ("", root.agent):
            described += [told.root(root), *(told.brief(b) for b in briefs if b.version.track == root.track)]
    _list(call, described)
    host.news.mark_seen(*(t for t in host.news.latest() if t.what in ("activated", "rolled_back")))


def show(host: Host, call: Call) -> None:
    name = call.args.id.strip().lower()
    if host.ledger.lineage.versions.find(name):
        call.result(*told.report(host.versions.report(name)))
        return
    name = host.ledger.lineage.releases.base.id if name == SHIPPED else name
    parts: list[Described] = []
    receipts: list[Receipt] = []
    for version, report in host.versions.parts_of(name):
        receipts += (own := host.ledger.receipts.of(version))
        gone = told.section(f"{version}  Removed with what it learned from.", map(wording.receipt, own))
        parts.append(told.report(report) if report else ({"id": version, "standing": "removed"}, gone))
    value = {"id": name, "base": base_of(name), "versions": [part for part, _ in parts]}
    amended = ", with these versions:" if parts else ", with no version from practice."
    call.result(
        value | {"receipts": told.receipts(receipts)},
        told.joined(f"Release {base_of(name)} as it was shipped{amended}", *(text for _, text in parts)),
    )


def approve(host: Host, call: Call) -> None:
    _decided(call, host.versions.approve(call.args.id, call.args.grant))


def reject(host: Host, call: Call) -> None:
    _decided(call, host.ledger.reject(call.args.id))


def roll_back(host: Host, call: Call) -> None:
    version = host.versions.latest_activated().id if call.args.id is None else call.args.id
    _decided(call, host.ledger.roll_back(version))


def verify(host: Host, call: Call) -> int:
    try:
        problem = host.ledger.verify()
    except PsosError as error:  # a signature does not hold
        problem = str(error)
    call.result({"ok": not problem, "problem": problem}, problem or "What runs is what was signed.")
    return FAILED if problem else DONE


def runs(host: Host, call: Call) -> None:
    if call.args.id is None:
        lines = [told.run_line(run, host.versions.agent_of(run.track)) for run in host.versions.runs()]
        _list(call, lines, "No run yet. Try `psos evolve`.")
        host.news.mark_seen(*(tiding for tiding in host.news.latest() if tiding.what == "no_gain"))
        return
    report = host.versions.run(call.args.id)
    value, text = run_result(host, report.run)
    tried = [told.candidate(report, candidate) for candidate in report.candidates]
    call.result(
        value | {"candidates": [each for each, _ in tried]},
        told.joined(text, told.section("Candidates", (line for _, line in tried))),
    )


COMMANDS = (
    Command(
        "evolve",
        "practise a skill, and propose a new version if it is proven better",
        (
            option("--skill", help=f"default: {Wish.skill}"),
            option("--minutes", type=float, metavar="N", help=f"default: {Wish.minutes}"),
            option("--seed", type=int, metavar="S"),
            option("--domain", help=f"whose documents it practises on; default: {DEFAULT_DOMAIN}"),
            option("--agent", help="whose skill it is; default: the first that may use the domain"),
            option("--preset", help="how fitness is weighed; default: the skill's own"),
            option("--resume", action="store_true", help="carry on with the last run that was stopped"),
        ),
        evolve,
    ),
    Command(
        "release list",
        "list versions, and which are in use",
        (option("--skill"), option("--agent", default="")),
        list_releases,
    ),
    Command(
        "release show",
        "show a version's evidence, changes and receipts",
        (option("id", metavar="ID", help="a version, or the release on an answer or audit record"),),
        show,
    ),
    Command(
        "release approve",
        "put a proposed version into use",
        (VERSION, option("--grant", action="store_true", help="give it the permissions that it asks for")),
        approve,
    ),
    Command("release reject", "turn down a proposed version", (VERSION,), reject),
    Command(
        "release rollback",
        "go back to the version before",
        (option("id", nargs="?", metavar="ID", help="default: the one that was last put into use"),),
        roll_back,
    ),
    Command("release verify", "check that what runs is what was signed", on_host=verify),
    Command(
        "release runs",
        "list the runs of practice, or one run's candidates",
        (option("id", nargs="?", metavar="RUN"),),
        runs,
    ),
)
