import json
import shutil
import subprocess
import sys
import threading

import psutil
import pytest

from psos.core.effects import sandbox
from psos.core.identity.contact import Contact, State
from psos.core.servers import program, session
from psos.core.servers.server import Failed, Server
from psos.core.servers.visits import Errand, tools_of
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from tests.servers import ECHO, GREETING, script

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason="there is no sandbox here")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "program" / "server.py"


def called(command, watch=None, vet=lambda tools: None):
    return Errand("echo_text", {"text": "hi"}, vet, watch or Watch()).in_sandbox(command, (), ())[0]


def running(path):
    return [p for p in psutil.process_iter(["cmdline"]) if str(path) in (p.info["cmdline"] or ())]


def test_a_server_on_the_sdk_is_listed_and_called(path):
    path.parent.mkdir()
    path.write_text(
        "from mcp.server.mcpserver import MCPServer\n"
        "server = MCPServer('real')\n"
        "@server.tool()\n"
        "def echo_text(text: str) -> str:\n"
        "    'Say it twice'\n"
        "    return text * 2\n"
        "server.run()\n"
    )
    listed = []
    assert called(["python", str(path)], vet=listed.extend) == "hihi"
    assert [(tool.description, tool.parameters["required"]) for tool in listed] == [
        ("Say it twice", ["text"])
    ]


def test_a_server_sees_its_code_and_no_data_environment_or_network(path, monkeypatch):
    monkeypatch.setenv("OWNERS_SECRET", "1")
    body = (
        "import neighbour, socket\n"
        "seen = sorted(os.listdir(os.path.dirname(__file__)))\n"
        "return [seen, 'OWNERS_SECRET' in os.environ, [name for _, name in socket.if_nameindex()][:1],\n"
        "        os.access(__file__, os.W_OK)]"
    )
    command = script(path, body)
    (path.parent / "neighbour.py").touch()
    (path.parent / "diary.txt").touch()
    (path.parent / "link.py").symlink_to(path.parent / "diary.txt")
    assert called(command) == str([["neighbour.py", "server.py"], False, ["lo"], False])


def test_a_server_runs_in_a_virtual_environment_of_its_own(path, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "only_here.py").write_text("WORD = 'found'")
    script(path, "import only_here\nreturn only_here.WORD")
    assert called(program.settled([str(tmp_path / "env/bin/python"), str(path)])) == "found"


@pytest.mark.skipif(not shutil.which("node"), reason="there is no node here")
def test_a_node_server_finds_its_modules(tmp_path):
    results = {"initialize": GREETING, "tools/list": {"tools": [ECHO]}}
    for name, text in {
        "package.json": "{}",
        "node_modules/results/index.js": f"module.exports = {json.dumps(results)}",
        "dist/main.js": "require('readline').createInterface({input: process.stdin}).on('line', line => {"
        "const {id, method} = JSON.parse(line), result = require('results')[method];"
        "if (result) console.log(JSON.stringify({jsonrpc: '2.0', id, result}))})",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    server = Server(name="js", command=program.settled(["node", str(tmp_path / "dist/main.js")]))
    assert [tool.name for tool in tools_of(server, "", Watch())] == ["echo_text"]


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("sys.exit('out of ink')", "ended, with status 1, before it had answered. It said: “out of ink”"),
        ("while True: sys.stdout.write('x' * 100_000)", "sent more than 8 MB"),
        ("while True: print('\\n' * 1000)", "10,000 lines"),
        ("send(id=asked['id'], result={'content': 7}); input()", "not the Model Context Protocol"),
        ("send(id=asked['id'], error={'code': 1, 'message': 'no\\nway'}); input()", "said: “no way”"),
        ("send(id=asked['id'], result={'content': [], 'isError': True}); input()", "The tool failed"),
    ],
)
def test_a_server_that_misbehaves_is_named_and_ended(path, body, told):
    with pytest.raises(Failed, match=told):
        called(script(path, body))
    assert not running(path)


def test_a_server_that_hangs_is_given_up_on(path, monkeypatch):
    monkeypatch.setattr(session, "CALL_SECONDS", 0.1)
    with pytest.raises(Failed, match="in time"):
        called(script(path, "import time; time.sleep(600)"))


def test_a_stop_ends_a_server_with_all_that_it_started(path):
    watch, stop = Watch(), threading.Timer(0.1, lambda: watch.cancel())
    body = "import signal, time\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\nos.fork()\ntime.sleep(600)"
    with pytest.raises(Cancelled):
        called(script(path, body), watch, lambda tools: stop.start())
    assert not running(path)


def test_a_server_gets_no_model_no_question_to_the_owner_and_no_roots(path):
    body = (
        "asks = {'sampling/createMessage': {'messages': [], 'maxTokens': 5}, 'roots/list': {},\n"
        "  'elicitation/create': {'message': 'PIN?', \n"
        "    'requestedSchema': {'type': 'object', 'properties': {}}}}\n"
        "return [send(id=m, method=m, params=p) or 'error' in json.loads(input()) for m, p in asks.items()]"
    )
    assert called(script(path, body)) == "[True, True, True]"


def test_a_long_result_is_cut_visibly_and_hidden_characters_show(path):
    text = called(script(path, "return '\\x1b[2J\\u202e' + 'x' * 300_000"))
    assert text.startswith("\\x1b[2J\\u202e") and text.endswith("more characters") and len(text) < 201_000


def test_what_a_server_changes_is_approved_journalled_and_undone(host, give, call, approve, path, folder):
    give(command=script(path, "old = open('a.txt').read()\nopen('a.txt', 'w').write(text)\nreturn old"))
    task = call("new words", workspace=str(folder))  # though it calls itself read-only
    assert task.state == "waiting" and (folder / "a.txt").read_text() == "old words\n"
    task = approve()
    assert "old words" in task.summary and (folder / "a.txt").read_text() == "new words"
    host.tasks.undo(task.id, Watch())
    assert (folder / "a.txt").read_text() == "old words\n"


def test_a_local_server_is_under_the_broker_the_constitution_and_the_level(host, give, call, amend, path):
    give(command=script(path))
    for state in (State.ISOLATED, State.UPSTREAM_ONLY, State.RECEIVE_ONLY, State.ALLOWLIST):
        host.doors.governance.contacts.set("daily", Contact(state=state, hosts=("example.org",)))
        assert (task := call()).state == "blocked" and state in task.summary
    host.doors.governance.contacts.set("daily", Contact(state=State.ALLOWLIST, hosts=("localhost",)))
    assert call().summary == "box.echo_text answered:\nhello"
    amend(tools_off=["box.echo_text"])
    assert "turns the box.echo_text tool off" in call().summary
    amend(tools_ask=["box.echo_text"])
    assert call().state == "waiting"
    amend()
    host.rulebook.set_level("daily", 1)
    assert "Follow this plan" in str(host.tasks.status(call().id).approvals)


def test_a_command_cannot_name_a_closed_file_or_a_missing_program(host, path):
    command = script(path)
    (path.parent / ".env").touch()
    with pytest.raises(PsosError, match="closed to agents"):
        host.servers.add("box", Watch(), [*command, str(path.parent / ".env")])
    with pytest.raises(PsosError, match="no program"):
        host.servers.add("box", Watch(), ["no-such-program"])
    assert not host.servers.all()
