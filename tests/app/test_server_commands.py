from contextlib import closing

from psos.app.cli import dispatch
from psos.progress import Watch
from tests.conftest import Run
from tests.servers import ECHO, Remote


def test_a_server_is_added_given_called_pinned_again_and_removed(host):
    def psos(*argv):
        run = Run(secrets={"token": "a-secret-token"})
        run.status = dispatch.execute(host, parser.parse_args([*argv, "--json"]), run, Watch())
        return run

    parser = dispatch.parser()
    with closing(Remote()) as remote:
        (tool,) = psos("mcp", "add", "box", remote.url, "--token").json["tools"]
        assert (tool["schema"], tool["agents"]) == (ECHO["inputSchema"], [])
        assert psos("mcp", "call", "box", "echo_text", "text=hi").json["status"] == "blocked"
        psos("mcp", "allow", "box", "echo_text")
        waiting = psos("mcp", "call", "box", "echo_text", '{"text": "a=\\"b\\""}')
        assert waiting.status == 3 and psos("approve", *waiting.json["approvals"]).json["status"] == "done"
        assert remote.calls == [{"text": 'a="b"'}] and remote.tokens == {"Bearer a-secret-token"}

        remote.tools = [ECHO | {"description": "Say more"}]
        shown = psos("mcp", "pin", "box", "echo_text")
        (tool,) = shown.json["tools"]
        assert shown.status == 3 and tool["difference"][:2] == ["-Say a text back", "+Say more"]
        psos("mcp", "pin", "box", "echo_text", tool["digest"][:12])
        assert psos("mcp", "show", "box").json["tools"][0]["standing"] == "pinned"
    assert psos("mcp", "revoke", "box", "echo_text").json["tools"][0]["agents"] == []
    psos("mcp", "remove", "box")
    assert psos("mcp", "list").json == []
