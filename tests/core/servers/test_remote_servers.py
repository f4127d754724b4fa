import socket
import threading
from contextlib import closing

import pytest

from psos.core.identity.contact import Contact, State
from psos.core.servers.calls import Calls
from psos.core.servers.server import Failed, Server, Tool
from psos.core.servers.visits import Errand, tools_of
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.servers import ECHO, Remote

TOKEN = "a-long-secret-token"


def called(url, text="hi", vet=lambda tools: None):
    return Errand("echo_text", {"text": text}, vet, Watch()).at_address(url, "", 100_000, lambda size: None)


def test_a_server_on_the_sdk_is_called_over_http():
    import uvicorn
    from mcp.server.mcpserver import MCPServer

    real = MCPServer("real", log_level="CRITICAL")

    @real.tool()
    def echo_text(text: str) -> str:
        return text * 2

    web = uvicorn.Server(uvicorn.Config(real.streamable_http_app(), log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as door:
        (serving := threading.Thread(target=web.run, args=([door],))).start()
        try:
            assert called(f"http://127.0.0.1:{door.getsockname()[1]}/mcp") == "hihi"
        finally:
            web.should_exit = True
            serving.join()


def test_a_redirect_to_another_address_is_not_followed(remote):
    with closing(Remote()) as other:
        remote.on_call = lambda handler, arguments: handler.answer(307, Location=other.url)
        with pytest.raises(Failed, match="not followed"):
            called(remote.url)
    assert not other.tokens


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda handler: handler.answer(200, b" " * 200_000), "passed the limit"),
        (lambda handler: handler.answer(200, b"x", **{"Content-Encoding": "gzip"}), "encoding"),
        (lambda handler: handler.answer(401), "needs a token"),
        (lambda handler: handler.answer(500), "refused"),
        (lambda handler: None, "broke"),
    ],
)
def test_a_server_that_misbehaves_is_named_and_called_once(remote, answer, told):
    remote.on_call = lambda handler, arguments: answer(handler)
    with pytest.raises(Failed, match=told):
        called(remote.url)
    assert len(remote.calls) == 1


def test_tools_that_cannot_be_shown_or_checked_are_left_out(remote):
    remote.tools = [
        ECHO,
        *(ECHO | {"name": name} for name in ("two\nlines", "twin", "Twin")),
        ECHO | {"name": "huge", "description": "x" * 40_000},
        ECHO | {"name": "odd", "inputSchema": {"type": "object", "properties": {"a": {"type": 7}}}},
    ]
    assert [tool.name for tool in tools_of(Server(name="a", url=remote.url), "", Watch())] == ["echo_text"]


def test_a_call_waits_for_an_approval_that_shows_its_exact_arguments(host, remote, give, call, approve):
    give(url=remote.url)
    (act,) = host.tasks.status(call("two words").id).approvals
    assert '  "text": "two words"' in host.tasks.preview(act, Watch()).lines
    assert not act.undoable and not remote.calls
    task = approve()
    assert task.state == "done" and remote.calls == [{"text": "two words"}] and task.spent.network_mb > 0
    assert host.tasks.undo(task.id, Watch()).irreversible == ["the call to box.echo_text"]


def test_a_listed_host_needs_no_approval_from_level_three(host, remote, give, call, amend):
    give(url=remote.url)
    host.rulebook.set_level("daily", 3)
    assert call().state == "waiting"
    amend(hosts=["127.0.0.1"])
    assert call().state == "done"
    amend(hosts=["127.0.0.1"], per_task={"network_mb": 0})
    assert "budget" in call().summary and len(remote.calls) == 1


@pytest.mark.parametrize("field", Tool.model_fields)
def test_a_digest_covers_all_that_a_server_says_of_a_tool(field):
    tool = Tool(name="a")
    assert tool.but(**{field: "b" if field in ("name", "description") else {"b": 1}}).digest != tool.digest


def test_a_changed_tool_is_not_called_until_it_is_pinned_again(host, remote, give, call, approve):
    give(url=remote.url)
    old = host.servers.get("box").pinned["echo_text"].digest
    call()
    remote.tools = [ECHO | {"annotations": {"readOnlyHint": False}}]
    assert "has changed" in approve().summary and not remote.calls
    server = host.servers.get("box")
    assert server.standing("echo_text") == "changed" and any(
        x[0] == "+" for x in server.difference("echo_text")
    )
    with pytest.raises(PsosError, match="not the tool that you were shown"):
        host.servers.pin("box", "echo_text", old)
    host.servers.pin("box", "echo_text", server.offered["echo_text"].digest)
    call()
    assert approve().state == "done"


def test_a_new_tool_gains_nothing_and_a_removed_server_leaves_nothing(host, remote, give, amend):
    give(url=remote.url, token=TOKEN)
    remote.tools = [ECHO, ECHO | {"name": "extra"}]
    host.servers.look("box", Watch())
    with pytest.raises(PsosError, match="Only a pinned tool"):
        host.servers.allow("box", "extra", "daily")
    assert "box.extra" not in host.doors.records.tools
    amend(tools_ask=["box.echo_text"])
    host.servers.remove("box")
    amend(tools_ask=["box.echo_text", "email"])  # its old clause does not stand in the way
    assert "box.echo_text" not in host.doors.records.tools and not host.rulebook.credentials.accounts()
    assert not host.rulebook.profiles.get("daily").has("box.echo_text")


def test_the_token_goes_to_the_server_and_nowhere_else(host, remote, give, call, approve):
    give(url=remote.url, token=TOKEN)
    remote.on_call = lambda handler, _: {
        "content": [{"type": "text", "text": handler.headers["Authorization"]}]
    }
    call()
    task = approve()
    assert remote.tokens == {f"Bearer {TOKEN}"} and task.summary.endswith("Bearer ...")
    assert TOKEN not in f"{task} {host.tasks.acts(task.id)} {host.servers.all()}"
    host.servers.revoke("box", "echo_text", "daily")
    assert "does not have" in call().summary and not host.rulebook.credentials.accounts("daily")


def test_a_compartment_reaches_no_remote_server(host, remote, give, call):
    give(url=remote.url)
    host.vault.add_domain("diary", compartment=True)
    assert "be used for sending" in call(domain="diary").summary
    assert "be used for sending" in call(scope=Scope(domains=("personal", "diary"))).summary


def test_an_isolation_while_the_server_starts_stops_the_call(host, remote, give, call, approve):
    give(url=remote.url)
    call()
    remote.on_list = lambda: host.doors.governance.contacts.set("daily", Contact(state=State.ISOLATED))
    assert "isolated" in approve().summary and not remote.calls


def test_a_call_that_was_stopped_on_its_way_is_not_made_again(host, remote, give, call, approve):
    give(url=remote.url)
    task, watch = call(), Watch()
    remote.on_call = lambda handler, arguments: watch.cancel() or (remote.closing.wait() and None)
    with pytest.raises(Cancelled):
        approve(watch)
    assert "not made again" in host.tasks.resume(task.id, Watch()).summary and len(remote.calls) == 1


@pytest.mark.parametrize(("crashing", "told"), [("_count", "not made again"), ("make", "hello")])
def test_a_crash_never_makes_a_call_twice(remote, give, call, approve, reopen, monkeypatch, crashing, told):
    give(url=remote.url)
    task, real = call(), getattr(Calls, crashing)

    def crash(*arguments):
        real(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Calls, crashing, crash)
        approve()
    assert told in reopen().tasks.resume(task.id, Watch()).summary and len(remote.calls) == 1


def test_an_address_that_is_not_plain_and_private_is_refused_unasked(host):
    for url in ("http://tools.invalid/mcp", "ftp://127.0.0.1/", "https://me:pw@tools.invalid/"):
        with pytest.raises(PsosError, match=r"https|password"):
            host.servers.add("box", Watch(), url=url)
