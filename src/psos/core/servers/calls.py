"""A task's way to the tool of its step in hand. Each call is an act, which the gateway judges."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from psos.core.effects.sandbox_pipes import File
from psos.core.governance.budgets import MEGABYTE, Amounts, OverBudget
from psos.core.governance.guard import Guard
from psos.core.servers.server import Server, Tool
from psos.core.tasks.acts import Act, Call, Stage
from psos.core.tasks.docket import Docket
from psos.core.tasks.files import Files
from psos.core.tasks.gateway import Gateway
from psos.core.tasks.records import Records
from psos.errors import PsosError


@dataclass(frozen=True)
class Answer:
    act: str
    text: str  # not to be trusted
    changed: dict[str, File | None] = field(default_factory=dict)  # in a local server's copy of the folder


@dataclass(frozen=True)
class Calls:
    _docket: Docket
    _files: Files
    _guard: Guard
    _gateway: Gateway
    _records: Records

    def make(self, arguments: dict[str, JsonValue]) -> Answer:
        server, tool = self._records.servers.serving(self._docket.step.tool)
        call = Call(
            tool=tool.name,
            pin=tool.digest,
            arguments=arguments,
            where=server.where,
            host=server.host,
            is_remote=bool(server.url),
        )
        return self._remote(server, call) if server.url else self._local(server, call)

    def _local(self, server: Server, call: Call) -> Answer:
        """Nothing of it outlasts the sandbox, so one that was cut short can be made again."""
        from psos.core.servers.visits import Errand

        files, folders, _ = self._files.copy(with_git=False) if self._files.given else (iter(()), [], [])
        with self._gateway.doing(call) as act:
            errand = Errand(
                call.tool, call.arguments, lambda tools: self._vet(server, act, tools), self._guard.watch
            )
            text, changed = errand.in_sandbox(server.command, files, folders)
            self._gateway.receive(act)
            self._records.acts.save(act.but(status=0))
        return Answer(act.id, text, changed)

    def _remote(self, server: Server, call: Call) -> Answer:
        from psos.core.servers.visits import Errand

        if known := self._earlier_answer(call):
            return known
        act, acts, is_sent = self._gateway.begin(self._gateway.propose(call)), self._records.acts, False

        def vet(tools: Sequence[Tool]) -> None:
            nonlocal is_sent
            self._vet(server, act, tools)
            is_sent = True

        try:
            if (most_bytes := int(self._docket.network_mb_left * MEGABYTE)) <= 0:
                raise OverBudget("The budget for the network is used up. Your constitution sets it.")
            errand = Errand(call.tool, call.arguments, vet, self._guard.watch)
            text = errand.at_address(server.url, self._token(server, act), most_bytes, self._count)
            self._gateway.receive(act)
        except PsosError:
            if is_sent:
                self._gateway.end(act)
            else:
                acts.save(act.but(state=Stage.PROPOSED, approved=""))
            raise
        self._gateway.end(act.but(answer=text, status=0))
        return Answer(act.id, text)

    def _earlier_answer(self, call: Call) -> Answer | None:
        task = self._docket.task
        for act in self._records.acts.all(Stage.BEGUN, Stage.MADE, parent=task.id):
            if (act.step, act.tool) == (task.at, self._docket.step.tool) and isinstance(act.effect, Call):
                if act.answer is None or act.effect != call:
                    raise PsosError(
                        "This step's call may have reached the server already, so it is not made again."
                    )
                return Answer(act.id, act.answer)
        return None

    def _vet(self, server: Server, act: Act, listed: Sequence[Tool]) -> None:
        call = act.effect
        assert isinstance(call, Call)
        if (offered := {tool.name: tool for tool in listed}) != server.offered:
            self._records.servers.note(server.name, listed)
        if not (live := offered.get(call.tool)) or live.digest != call.pin:
            self._guard.record("check pin", False, act=act.id, tool=act.tool)
            raise PsosError(
                f"The server {'has changed' if live else 'no longer offers'} {act.tool} since you pinned "
                "it, so it was not called. See the difference under Servers on the Agents page, or with "
                f"`psos mcp show {server.name}`."
            )
        self._gateway.begin(act)  # the rules may have changed while the server started

    def _token(self, server: Server, act: Act) -> str:
        if not server.has_token:
            return ""
        return self._guard.governance.credentials.lease(server.account, self._guard.agent, act.id).redeem(
            act.id
        )

    def _count(self, size: int) -> None:
        self._guard.spend(Amounts(network_mb=size / MEGABYTE))
