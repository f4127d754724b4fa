"""What the owner does in the workshop: order a tool, hand in code, look, and decide."""

from dataclasses import dataclass
from textwrap import dedent

from psos.agents.workshop.reading import examples_in, name_in, split_request
from psos.app.doors import Doors
from psos.app.tasks import Brief, Tasks
from psos.core.governance.audit import OWNER
from psos.core.identity.profile import DEFAULT_AGENT, templates
from psos.core.identity.signing import Forged
from psos.core.release.receipts import Decision, Receipt
from psos.core.tasks.task import Step, Task
from psos.core.workshop.calling import parsed
from psos.core.workshop.decisions import Decisions
from psos.core.workshop.design import Order
from psos.core.workshop.rack import Altered, Standing, Version
from psos.core.workshop.testing import Report
from psos.core.workshop.workbench import TOOLMAKING
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.vault import DEFAULT_DOMAIN, Domain


@dataclass(frozen=True)
class Wish:
    """As the owner types it. The description may end in the examples."""

    description: str = ""
    examples: str = ""
    name: str = ""
    revises: str = ""  # a tool's name, or the id of any of its versions
    agent: str = DEFAULT_AGENT
    domain: str = DEFAULT_DOMAIN


@dataclass(frozen=True)
class Exhibit:
    """A version, with all that the owner needs in order to decide on it."""

    version: Version
    standing: Standing
    report: Report
    objections: tuple[str, ...]  # the kernel's
    receipts: tuple[Receipt, ...]


class Workshop:
    def __init__(self, doors: Doors, tasks: Tasks) -> None:
        self._governance, self._tasks, records = doors.governance, tasks, doors.records
        self._rack, self._vault = records.rack, records.vault
        self._decisions = Decisions(
            self._rack, records.tools, self._governance.profiles, self._vault, self._governance.audit
        )
        self.sweep = self._decisions.sweep
        self.sweep()  # a shredding may have been cut short

    def all(self, agent: str = "") -> list[Exhibit]:
        """Newest first."""
        versions = reversed(self._rack.versions.all())
        return [self._exhibit(version) for version in versions if agent in ("", version.design.agent)]

    def get(self, name: str) -> Exhibit:
        """By a version's id, or else the newest version of the tool with this name."""
        return self._exhibit(self._version(name))

    def made_by(self, task: str) -> Exhibit | None:
        return next((self._exhibit(v) for v in reversed(self._rack.versions.all()) if v.task == task), None)

    def can_write(self, agent: str) -> bool:
        """In a vault older than the workshop, a built-in agent gets the tool with the owner's first order."""
        profile = self._governance.profiles.get(agent)
        return profile.has(TOOLMAKING) or templates().get(profile.name, profile).has(TOOLMAKING)

    def order(self, wish: Wish) -> Task:
        """Opens the task in which the agent writes it. `Tasks.resume` does the work."""
        order, examples, agent, home = self._read(wish)
        if not self.can_write(agent):
            raise PsosError(f"The {agent} agent cannot write tools. You can hand in code of your own for it.")
        design, home = self._rack.draft(order, agent, home)
        if not (profile := self._governance.profiles.get(agent)).has(TOOLMAKING):
            scope = profile.scope.but(tools=(*profile.scope.tools, TOOLMAKING))
            self._governance.profiles.revise(profile.but(scope=scope))
        request = f"Write {'a new version of the' if order.revises else 'a'} tool: {design.description}"
        slots = {"description": order.description, "examples": examples, "name": order.name}
        arguments = {slot: value for slot, value in (slots | {"revises": order.revises}).items() if value}
        step = Step(tool=TOOLMAKING, words=request, arguments=arguments)
        return self._tasks.open(request, Brief(agent=agent, domain=home.name), step)

    def hand_in(self, wish: Wish, code: str, watch: Watch) -> Exhibit:
        """The owner's own code meets the same tests, and the same kernel."""
        order, _, agent, home = self._read(wish)
        design, home = self._rack.draft(order, agent, home)
        parsed(code := dedent(_plain(code).replace("\xa0", " ")).strip())
        self._governance.audit.record(OWNER, "hand in tool", written=design.tool, domains=home.id)
        return self._exhibit(self._rack.submit(design.but(code=code, is_owners_code=True), home, watch))

    def approve(self, name: str) -> Exhibit:
        self._decisions.approve(version := self._version(name))
        return self._exhibit(version)

    def reject(self, name: str) -> Exhibit:
        self._decisions.reject(version := self._version(name))
        return self._exhibit(version)

    def roll_back(self, name: str) -> Exhibit | None:
        """Gives the version that is then in use, if any is."""
        self._decisions.roll_back(tool := self._version(name).design.tool)
        return self._exhibit(version) if (version := self._rack.running(tool)) else None

    def remove(self, name: str) -> None:
        self._decisions.remove(self._version(name).design.tool)

    def _read(self, wish: Wish) -> tuple[Order, str, str, Domain]:
        description, examples = _plain(wish.description), _plain(wish.examples).strip()
        description, inside = split_request(description)
        examples = "\n".join(filter(None, (inside, examples)))
        former = self._version(wish.revises) if wish.revises else None
        running = self._rack.running(former.design.tool) if former else None
        order = Order(
            description=description,
            examples=examples_in(examples, running.design.takes_text if running else ()) if examples else (),
            name=wish.name.strip() or name_in(wish.description),
            revises=former.design.tool if former else "",
        )
        profile = self._governance.profiles.get(former.design.agent if former else wish.agent)
        home = self._vault.domain(former.domain if former else wish.domain)
        if not profile.covers(home.name):
            raise PsosError(f"The {profile.name} agent may not use the {home.name} domain. Choose another.")
        return order, examples, profile.name, home

    def _version(self, name: str) -> Version:
        wanted = "_".join(name.lower().split())
        found = [v for v in self._rack.versions.all() if wanted in (v.id, v.design.name, v.design.tool)]
        if not found:
            raise PsosError(f"There is no written tool “{name}”.")
        if len({version.design.tool for version in found}) > 1:
            raise PsosError(
                f"Several tools are called “{name}”. Give an id: {', '.join(v.id for v in found)}."
            )
        return found[-1]

    def _exhibit(self, version: Version) -> Exhibit:
        standing, digest, receipts = (
            self._rack.standing(version),
            version.contract.artefact,
            self._rack.receipts,
        )
        decisions = [
            r
            for r in receipts.all()
            if isinstance(r, Decision) and digest in (r.digest, r.parent if r.verdict == "roll back" else "")
        ]
        objections = [violation.why for decision in decisions for violation in decision.violations]
        try:
            report = self._rack.certificate(version).report
            if standing is Standing.PROPOSED:
                objections = [violation.why for violation in self._rack.violations(version)]
            elif standing is Standing.ACTIVE:
                self._rack.running(version.design.tool)
        except (Forged, Altered):
            report, objections = Report(results=()), [str(Altered())]
        own = tuple(r for r in receipts.all() if r.key in {decision.key for decision in decisions})
        return Exhibit(version, standing, report, tuple(objections), own)


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").encode(errors="replace").decode()
