"""Every effect of a task passes here: held to the plan, judged, approved if need be, and made once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from psos.core.development.habits import Habits
from psos.core.effects import mail, repository, web
from psos.core.effects.journal import Journal, Stale
from psos.core.governance.budgets import MEGABYTE, Amounts, OverBudget
from psos.core.governance.credentials import MAIL, without
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Ruling, Verdict
from psos.core.tasks.acts import (
    Act,
    Call,
    Changes,
    Effect,
    Fetch,
    HealthNote,
    Leave,
    Letter,
    Note,
    Run,
    Stage,
)
from psos.core.tasks.deeds import Deeds, cost_of
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files, workspace_of
from psos.core.tasks.interruptions import Declined
from psos.core.tasks.records import Records
from psos.errors import PsosError
from psos.vault.library.library import Library

WHOLE_TASK = -1
NOT_BEGUN = (Stage.PROPOSED, Stage.WAITING, Stage.APPROVED, Stage.DECLINED)


class Gateway:
    def __init__(
        self, docket: Docket, files: Files, guard: Guard, records: Records, library: Library
    ) -> None:
        self._docket, self._files, self._guard = docket, files, guard
        self._records, self._acts, self._library = records, records.acts, library
        self._deeds = Deeds(docket, files, guard)

    def propose(self, effect: Effect, copies: Iterable[bytes] = ()) -> Act:
        """A step that is run again after an approval finds its earlier act, if that has not served yet."""
        task, tool = self._docket.task, self._docket.tool
        once = isinstance(effect, Leave)
        act = Act(
            parent=task.id,
            step=WHOLE_TASK if once else task.at,
            tool=tool.name if tool else "",
            effect=effect,
        )
        earlier = self._acts.all(*NOT_BEGUN, *[Stage.BEGUN, Stage.MADE] * once, parent=task.id)
        same = (
            e for e in earlier if (e.step, e.effect) == (act.step, effect) and (once or e.tool == act.tool)
        )
        if found := next(same, None):
            act = found
        else:
            self._judge(act, "propose")  # before any file is copied into the vault
            act = self._acts.add(act)
        self._acts.attach(act.id, self._watched(copies))
        self._guard.spend(Amounts(storage_mb=cost_of(effect).storage_mb * (not found)))
        return act

    def ask_leave(self, leave: Leave, always: bool = False) -> None:
        """Returns once the agent has it. `always` asks whatever the level."""
        ruling = self._judge(Act(step=WHOLE_TASK, tool="", effect=leave), "leave")
        if (always or ruling.verdict is Verdict.ASK) and (act := self.propose(leave)).state is not Stage.MADE:
            self.end(self.begin(act, "In copilot mode you agree to each step." if always else ""))

    def begin(self, act: Act, must_ask: str = "") -> Act:
        """Raises `Waiting`, `Declined` or `Denied`, or else uses up the approval."""
        if act.state is Stage.DECLINED:
            raise Declined("You declined this step.")
        ruling = self._judge(act, "make")
        if act.state is Stage.BEGUN:
            return act
        if must_ask or ruling.verdict is Verdict.ASK:
            self._records.approvals.require(act, must_ask or ruling.why)
        if isinstance(act.effect, Changes):
            try:
                self._journal(act).require_fresh(act.effect.changes)
            except Stale:
                self._acts.save(act.but(state=Stage.LAPSED))
                raise
            if any(repository.is_inside(change.path) for change in act.effect.changes):
                workspace = workspace_of(self._docket.task)
                act = act.but(repository=repository.surroundings(workspace, act.effect.changes))
        return self._acts.save(act.but(state=Stage.BEGUN, why=act.why or ruling.why))

    def end(self, act: Act) -> None:
        self._acts.save(act.but(state=Stage.MADE))
        self._guard.record("made", act=act.id, tool=act.tool)

    def make(self, act_id: str) -> None:
        """For the effect that ends a step."""
        act = self._acts.get(act_id)
        task = self._docket.task
        if (act.parent, act.step) != (task.id, task.at) or act.state in (Stage.LAPSED, Stage.UNDONE):
            raise Stale("That change is no longer on offer.")
        if act.state is Stage.MADE:
            return
        if act.state is Stage.BEGUN and isinstance(act.effect, Letter):
            raise mail.MaybeSent(
                "The program ended while sending. The message may have gone, so it is not sent again."
            )
        act = self.begin(act, act.effect.must_ask if isinstance(act.effect, HealthNote) else "")
        match effect := act.effect:
            case Changes():
                self._journal(act).make(effect.changes)
            case Letter():
                self._send(act, effect)
            case Note(item=item) if item and not self._records.agenda.items.find(item.id):
                self._records.agenda.items.add(item)
            case Note(memory=memory) if memory:
                self._records.memories.admit(memory, self._guard.agent)
            case Note(habits=habits):
                Habits(self._records.vault).make(habits)
        self.end(act)

    def is_there(self, act_id: str) -> bool:
        """Looks for the effect itself, and does not take the act's word for it."""
        act = self._acts.get(act_id)
        match effect := act.effect:
            case Changes():
                return all(map(self._journal(act).is_made, effect.changes))
            case Note(habits=habits) if habits:
                return all(map(Habits(self._records.vault).holds, habits))
            case Note(item=item) if item:
                return self._records.agenda.items.find(item.id) is not None
            case Note(memory=memory) if memory:
                return any(
                    kept.id == memory.id for kept in self._records.memories.believed([self._docket.home])
                )
        return act.state is Stage.MADE

    @contextmanager
    def doing(self, effect: Run | Fetch | Call) -> Iterator[Act]:
        """For an effect in the middle of a step. However it ends, its approval has served."""
        act = self.begin(self.propose(effect))
        try:
            yield act
        finally:
            self.end(self._acts.get(act.id))

    def receive(self, act: Act) -> None:
        """Before what came back is used, as the agent may have been cut off meanwhile."""
        self._judge(act, "receive")

    def fetch(self, url: str) -> web.Page:
        credentials, host, token = self._guard.governance.credentials, web.host_of(url), ""
        with self.doing(Fetch(url=url)) as act:
            if (most_bytes := int(self._docket.network_mb_left * MEGABYTE)) <= 0:
                raise OverBudget("The budget for the network is used up. Your constitution sets it.")
            if host in credentials.accounts(self._guard.agent) and host != MAIL:
                token = credentials.lease(host, self._guard.agent, act.id).redeem(act.id)
            page = web.fetch(url, self._guard.watch, most_bytes, token)
            self._guard.spend(Amounts(network_mb=len(page.data) / MEGABYTE))
            self.receive(act)
        return replace(page, data=without(token, page.data))

    def _send(self, act: Act, letter: Letter) -> None:
        credentials = self._guard.governance.credentials
        try:
            if not (account := credentials.accounts().get(MAIL)):
                raise mail.NotSent("The mail account has been removed.")
            server = mail.Server(
                host=account.host, port=account.port, user=account.user, sender=account.sender
            )
            files = [(name, self._acts.attachment(act.id, digest)) for name, digest in letter.attachments]
            password = credentials.lease(MAIL, self._guard.agent, act.id).redeem(act.id)
            mail.send(server, password, letter.to, letter.subject, letter.body, files, self._guard.watch)
        except PsosError as error:
            if not isinstance(error, mail.MaybeSent):
                self._acts.save(act.but(state=Stage.PROPOSED, approved=""))
            raise
        self._guard.spend(cost_of(letter))

    def _journal(self, act: Act) -> Journal:
        return Journal(workspace_of(self._docket.task), self._acts.attachments(act.id), self._guard.watch)

    def _judge(self, act: Act, stage: str) -> Ruling:
        homes = {self._docket.home, *self._library.homes(self._docket.sources).values()}
        cost = cost_of(act.effect) if stage == "propose" else None
        return self._guard.judge(self._deeds.of(act), list(homes), cost, act=act.id, stage=stage)

    def _watched(self, copies: Iterable[bytes]) -> Iterator[bytes]:
        for data in copies:
            self._guard.watch.check()
            yield data
