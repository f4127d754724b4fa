"""Every effect of a task passes here: held to the plan, judged, approved if need be, and made once."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from psos.core.effects import mail, repository, web
from psos.core.effects.changes import Change, Kind
from psos.core.effects.journal import Journal, Stale
from psos.core.governance.budgets import MEGABYTE, Amounts
from psos.core.governance.credentials import MAIL
from psos.core.governance.guard import Guard
from psos.core.governance.policy import Deed, Ruling, Verdict
from psos.core.identity.profile import Action
from psos.core.tasks.acts import Act, Changes, Effect, Fetch, Leave, Letter, Note, Run, Stage
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files
from psos.core.tasks.interruptions import Declined
from psos.core.tasks.records import Records
from psos.errors import Cancelled
from psos.text.addresses import addresses, urls
from psos.vault.library.library import Library

WHOLE_TASK = -1
UNFINISHED = (Stage.PROPOSED, Stage.WAITING, Stage.APPROVED, Stage.DECLINED, Stage.BEGUN)


class Gateway:
    def __init__(
        self, docket: Docket, files: Files, guard: Guard, records: Records, library: Library
    ) -> None:
        self._docket, self._files, self._guard = docket, files, guard
        self._records, self._acts, self._library = records, records.acts, library

    def propose(self, effect: Effect, copies: Iterable[bytes] = ()) -> Act:
        """A step that is run again after an approval or a crash finds its earlier act."""
        task, tool = self._docket.task, self._docket.tool
        once = isinstance(effect, Leave)
        act = Act(
            parent=task.id,
            step=WHOLE_TASK if once else task.at,
            tool=tool.name if tool else "",
            effect=effect,
        )
        earlier = self._acts.all(*UNFINISHED, *[Stage.MADE] * once, parent=task.id)
        if found := next((e for e in earlier if (e.step, e.digest) == (act.step, act.digest)), None):
            act = found
        else:
            self._judge(act, "propose")  # before any file is copied into the vault
            act = self._acts.add(act)
        self._acts.attach(act.id, copies)
        self._guard.spend(Amounts(storage_mb=_cost(effect).storage_mb * (not found)))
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
        return self._acts.save(act.but(state=Stage.BEGUN, why=act.why or ruling.why))

    def end(self, act: Act) -> None:
        self._acts.save(act.but(state=Stage.MADE))
        self._guard.record("made", act=act.id, tool=act.tool)

    def make(self, act_id: str) -> None:
        """For the effect that ends a step."""
        act = self._acts.get(act_id)
        if act.parent != self._docket.task.id or act.state in (Stage.LAPSED, Stage.UNDONE):
            raise Stale("That change is no longer on offer.")
        if act.state is Stage.MADE:
            return
        if act.state is Stage.BEGUN and isinstance(act.effect, Letter):
            raise mail.MaybeSent(
                "The program ended while sending. The message may have gone, so it is not sent again."
            )
        act = self.begin(act)
        match effect := act.effect:
            case Changes():
                self._journal(act).make(effect.changes, self._guard.watch)
                if any(repository.is_inside(change.path) for change in effect.changes):
                    act = act.but(repository=repository.state(self._files.workspace))
            case Letter():
                self._send(act, effect)
            case Note(item=item) if item and not self._records.agenda.items.find(item.id):
                self._records.agenda.items.add(item)
            case Note(memory=memory) if memory:
                self._records.memories.admit(memory, self._guard.agent)
        self.end(act)

    def is_there(self, act_id: str) -> bool:
        """Looks for the effect itself, and does not take the act's word for it."""
        act = self._acts.get(act_id)
        match effect := act.effect:
            case Changes():
                return all(map(self._journal(act).is_made, effect.changes))
            case Note(item=item) if item:
                return self._records.agenda.items.find(item.id) is not None
            case Note(memory=memory) if memory:
                return any(
                    kept.id == memory.id for kept in self._records.memories.believed([self._docket.home])
                )
        return act.state is Stage.MADE

    def fetch(self, url: str) -> web.Page:
        act, credentials = self.begin(self.propose(Fetch(url=url))), self._guard.governance.credentials
        host, token = web.host_of(url), ""
        if host in credentials.accounts() and host != MAIL:
            token = credentials.lease(host, self._guard.agent, act.id).redeem(act.id)
        left = self._guard.law().constitution.rules.per_task.network_mb - self._docket.task.spent.network_mb
        page = web.fetch(url, self._guard.watch, max(1, int(left * MEGABYTE)), token)
        self._guard.spend(Amounts(network_mb=len(page.data) / MEGABYTE))
        self.end(act)
        return page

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
        except (mail.NotSent, Cancelled):
            self._acts.save(act.but(state=Stage.PROPOSED, approved=""))
            raise
        self._guard.spend(Amounts(network_mb=_cost(letter).network_mb))

    def _journal(self, act: Act) -> Journal:
        return Journal(self._files.workspace, partial(self._acts.attachment, act.id))

    def _judge(self, act: Act, stage: str) -> Ruling:
        deed, tool = self._deed(act.effect), self._docket.tool
        if not isinstance(act.effect, Leave):
            if not tool or tool.name != act.tool or deed.action not in tool.actions:
                raise self._guard.refusal(deed.action, f"The plan holds no step that may {deed.action} now.")
            deed = replace(deed, tool=tool.name)
        homes = {self._docket.home, *self._library.homes(self._docket.sources).values()}
        cost = _cost(act.effect) if stage == "propose" else None
        return self._guard.judge(deed, list(homes), cost, act=act.id, stage=stage)

    def _deed(self, effect: Effect) -> Deed:
        said = " ".join((self._docket.task.contract.request, *self._docket.task.replies))
        match effect:
            case Changes(changes=changes):
                paths = [self._files.whole(path, Action.WRITE) for c in changes for path in self._reach(c)]
                only_new = all(change.is_new for change in changes)
                return Deed(Action.WRITE, paths=tuple(paths), only_new=only_new, unvouched=effect.guessed)
            case Fetch(url=url):
                unvouched = "" if url in urls(said) else url
                return Deed(Action.NETWORK, undoable=False, host=web.host_of(url), unvouched=unvouched)
            case Letter(to=to):
                unvouched = next((address for address in to if address not in addresses(said)), "")
                return Deed(Action.MESSAGE, undoable=False, recipients=to, unvouched=unvouched)
            case Note(item=item, memory=memory):
                if not self._docket.owner_said(text := item.text if item else memory.text if memory else ""):
                    raise self._guard.refusal(Action.WRITE, f"“{text[:60]}” is not from your own words.")
                return Deed(Action.WRITE, only_new=True)
            case Run() | Leave():
                return Deed(effect.action)

    def _reach(self, change: Change) -> list[str]:
        """Moving a folder moves all that is in it, and the rules have a say on each of those."""
        if any(map(repository.is_inside, change.paths)) and self._docket.step.tool != "git":
            raise self._guard.refusal(Action.WRITE, "Only the git tool may change a repository's own files.")
        workspace = self._files.workspace
        is_folder = change.kind is Kind.MOVE and workspace.locate(change.path).is_dir()
        inside = workspace.entries(lambda entry: False, change.path) if is_folder else []
        return [*change.paths, *(entry.path for entry in inside)]


def _cost(effect: Effect) -> Amounts:
    if isinstance(effect, Letter):
        return Amounts(network_mb=effect.size / MEGABYTE)
    changes = effect.changes if isinstance(effect, Changes) else ()
    return Amounts(storage_mb=sum(v.size for c in changes for v in (c.before, c.after) if v) / MEGABYTE)
