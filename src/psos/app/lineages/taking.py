"""Takes in lineage files: by hand, as a new agent, or from a folder that is followed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from psos.app.lineages.gateway import outside_folder, require_open
from psos.core.governance.audit import OWNER
from psos.core.governance.guard import Governance
from psos.core.identity.foundry import Foundry
from psos.core.identity.heredity import Order
from psos.core.identity.profile import Profile
from psos.core.lineages import files
from psos.core.lineages.chain import Chain, Refused, Replayed
from psos.core.lineages.forking import bounds
from psos.core.lineages.holdings import Holdings, Ties
from psos.core.release.pins import Pins, as_fingerprint
from psos.errors import PsosError

MOST_FILES = 50  # in a folder that is followed


class Taking:
    """Nothing here changes what an agent runs or may do. `trust` pins a key, once its file is admitted."""

    def __init__(self, governance: Governance, foundry: Foundry, holdings: Holdings, pins: Pins) -> None:
        self._governance, self._profiles = governance, governance.profiles
        self._foundry, self._holdings, self._pins = foundry, holdings, pins

    def read(self, path: Path) -> Chain:
        with self._refusals_recorded():
            return files.read(path)

    def receive(self, chain: Chain, agent: str = "", trust: str = "") -> None:
        """An `agent` that has no upstream takes this lineage as its own."""
        profile = self._profiles.get(agent) if agent else None
        is_adopted = bool(profile and self._would_adopt(profile, chain))
        self._admit(chain, trust, again=is_adopted)
        self._keep(chain, trust, profile)

    def preview_fork(self, order: Order, chain: Chain, trust: str = "") -> Profile:
        self._admit(chain, trust, again=True)
        return self._foundry.preview(*self._as_fork(order, chain))

    def fork(self, order: Order, chain: Chain, trust: str = "") -> Profile:
        """Quarantined, and on the shipped skills. What the file changes in them is only on offer."""
        with self._holdings.lock:
            self._admit(chain, trust, again=True)
            self._keep(chain, trust, child := self._foundry.make(*self._as_fork(order, chain)))
        return child

    def follow(self, agent: str, folder: Path) -> tuple[int, str]:
        """Looks at it at once. Returns how many releases were new, and any problem with what it holds now."""
        if not self._holdings.ties(profile := self._profiles.get(agent)).upstream:
            raise PsosError(f"The {profile.name} agent has no upstream. Import a lineage file for it first.")
        require_open(self._governance, profile, sending=False)
        folder = outside_folder(self._governance, folder)
        self._governance.audit.record(OWNER, "follow lineage", agent=profile.name)
        self._holdings.tie(profile, folder=str(folder))
        try:
            return self.check(agent), ""
        except PsosError as error:
            return 0, str(error)

    def unfollow(self, agent: str) -> None:
        self._ties_to_a_folder(profile := self._profiles.get(agent))
        self._governance.audit.record(OWNER, "unfollow lineage", agent=profile.name)
        self._holdings.tie(profile, folder="", problem="", checked=0.0)

    def followers(self) -> list[Profile]:
        return [agent for agent in self._profiles.all() if self._holdings.ties(agent).folder]

    def check(self, agent: str) -> int:
        """Returns how many releases were new."""
        ties = self._ties_to_a_folder(profile := self._profiles.get(agent))
        require_open(self._governance, profile, sending=False)
        before, problem = self._length(ties.upstream), ""
        try:
            with self._refusals_recorded(), suppress(Replayed):
                self._holdings.take(self._newest_in(Path(ties.folder), ties.upstream))
        except PsosError as error:
            problem = str(error)
            raise
        finally:
            self._holdings.tie(profile, checked=time.time(), problem=problem)
        return self._length(ties.upstream) - before

    def keep_up(self) -> str:
        """For the scheduler. A problem is kept with its agent, and shown there."""
        for agent in self.followers():
            with suppress(PsosError):
                self.check(agent.name)
        return ""

    def _newest_in(self, folder: Path, key: str) -> Chain:
        """The file that its maker published or, if there is none, the longest that is signed by that key."""
        folder = outside_folder(self._governance, folder)
        if (published := folder / f"{key}{files.SUFFIX}").exists():
            if (chain := files.read(published)).key != key:
                raise Refused(f"It is signed by another key, {chain.key}.")
            return chain
        if len(paths := list(folder.glob(f"*{files.SUFFIX}"))) > MOST_FILES:
            raise PsosError(f"The folder has more than {MOST_FILES} lineage files.")
        found, problems = [], [PsosError("The folder has no file of this lineage.")]
        for path in sorted(paths):
            try:
                found += [chain] if (chain := files.read(path)).key == key else []
            except Refused as refusal:
                problems.append(refusal)
            except PsosError:
                continue  # it is no file, or not ours to read
        if not found:
            raise problems[-1]
        return max(found, key=lambda chain: len(chain.sealed))

    def _would_adopt(self, agent: Profile, chain: Chain) -> bool:
        if agent.is_for_a_course or agent.public_key == chain.public_key:
            raise PsosError(f"The {agent.name} agent cannot have this lineage as its upstream.")
        if (upstream := self._holdings.ties(agent).upstream) not in ("", chain.key):
            raise Refused(
                f"It is signed by {chain.key}, and the {agent.name} agent's upstream is {upstream}."
            )
        return not upstream

    def _admit(self, chain: Chain, trust: str, again: bool) -> None:
        with self._refusals_recorded():
            if trust and as_fingerprint(trust) != chain.key:
                raise Refused(
                    f"It is signed by an unknown key, {chain.key}, and not by the one that you gave."
                )
            self._holdings.admit(chain, again, chain.key if trust else "")

    def _keep(self, chain: Chain, trust: str, agent: Profile | None) -> None:
        if trust:
            self._pins.pin(trust)
        self._holdings.take(chain, again=True)
        if agent:
            self._holdings.tie(agent, upstream=chain.key)

    def _as_fork(self, order: Order, chain: Chain) -> tuple[Order, list[Profile]]:
        domains = tuple(name.strip().lower() for name in order.domains)
        limits = bounds(chain.newest.content, self._profiles.get, domains)
        return order.but(how="fork", parents=(chain.key,)), limits

    def _ties_to_a_folder(self, agent: Profile) -> Ties:
        if not (ties := self._holdings.ties(agent)).folder:
            raise PsosError(f"The {agent.name} agent follows no folder.")
        return ties

    def _length(self, key: str) -> int:
        return len(held.chain.sealed) if (held := self._holdings.held(key)) else 0

    @contextmanager
    def _refusals_recorded(self) -> Iterator[None]:
        try:
            yield
        except Refused:
            self._governance.audit.record(OWNER, "import lineage", False)
            raise
