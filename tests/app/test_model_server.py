import random
import socket
import subprocess
import sys
from contextlib import closing

import pytest

from psos.agents.answering import self_test
from psos.agents.answering.answer import Answer, Status
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.app.model_server import credited
from psos.app.tasks import Brief
from psos.core.governance.constitution import Constitution, Purpose
from psos.core.identity.contact import Contact, State
from psos.core.inference.jobs import Message, Prompt, Role, Sampling
from psos.core.inference.remote import client
from psos.core.inference.remote.server import ModelServer
from psos.core.sources import Labelled
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope
from tests.model_server import FakeServer, event
from tests.scripted import install_models

EVERYTHING = list(Purpose)
CASES = self_test._cases(random.Random(0))


@pytest.fixture
def fake(engine):
    engine.replies["chat"] = "From here"
    with FakeServer() as fake:
        yield fake


@pytest.fixture
def served(host, fake, amend):
    host.doors.models.set_server(fake.record)
    amend({"personal": EVERYTHING})


def door(host, *domains, homes=("personal",)):
    return host.doors.open(Scope(domains=domains), Watch(), homes=homes)


def chat(door, message="Hello", grammar=""):
    return door.generate("chat", {"message": message}, grammar=grammar).text


def test_no_domain_has_the_purpose_until_it_is_granted():
    earlier = Constitution.of({"consent": {"work": ["answers", "sending"]}})
    for domain, compartment in (("personal", False), ("health", True), ("work", False)):
        assert Purpose.SERVER not in earlier.purposes(domain, compartment)


def test_only_a_request_whose_every_domain_allows_it_goes_out(host, fake, served, add):
    quote = Labelled("Secret", frozenset([add("w.txt", "Secret.", "work").id]))
    kept = [
        chat(door(host)),
        chat(door(host, "personal", "work")),
        chat(door(host, "personal", homes=("health",))),
        chat(door(host, "personal", homes=())),
        chat(door(host, "personal"), quote),
        chat(door(host, "personal"), Labelled("Secret", frozenset(["forgotten"]))),
        chat(door(host, "personal"), grammar='root ::= "a"'),
        chat(door(host, "personal"), "long " * 2300),
    ]
    assert (set(kept), fake.requests) == ({"From here"}, [])
    assert chat(door(host, "personal")) == "From afar"
    (use,) = host.audit.stating("model", fake.record.fingerprint)
    assert (use.action, use.facts["domains"]) == ("use model server", host.vault.domain("personal").id)


def test_cutting_an_agent_off_or_turning_the_server_off_takes_effect_at_once(host, served):
    opened, contacts = door(host, "personal"), host.doors.governance.contacts
    for state in (State.ISOLATED, State.UPSTREAM_ONLY, State.RECEIVE_ONLY, State.ALLOWLIST):
        contacts.set("daily", Contact(state=state, hosts=("example.org",)))
        assert chat(opened) == "From here"
    contacts.set("daily", Contact(state=State.ALLOWLIST, hosts=("127.0.0.1",)))
    assert chat(opened) == "From afar"
    host.models.server.turn(False)
    assert chat(opened) == "From here"


def test_a_task_stays_local_if_its_folder_holds_a_file_of_another_domain(host, served, add, folder):
    task = host.tasks.open("Tidy up", Brief(str(folder), scope=Scope(domains=("personal",))))
    assert chat(host.doors.for_task(task, Watch(), lambda task: None)) == "From afar"
    add("w.txt", "Secret.", "work")
    assert chat(host.doors.for_task(task, Watch(), lambda task: None)) == "From here"


def test_a_short_answer_is_the_servers_only_with_its_lead_and_probabilities(host, fake, served, engine):
    engine.replies["answer"] = "local"
    host.doors.models.set_server(fake.record.but(confidence_shift=-1.0))
    for said, logprob in (("Sure", -0.1), ("Answer: 4", None), ("Answer: 4", -0.1)):
        fake.reply, fake.logprob, opened = lambda _, said=said: said, logprob, door(host, "personal")
        text = opened.generate("answer", {"text": "4", "question": "?"}).text
        answer = credited(Answer(status=Status.ANSWERED, confidence=0.5), opened)
        is_servers = said != "Sure" and logprob is not None
        assert (text == "4", "Written by your server: big" in answer.note) == (is_servers, is_servers)
        assert (answer.confidence < 0.5) == is_servers


def test_a_chat_names_the_server_survives_its_failure_and_stays_local_in_a_compartment(host, fake, served):
    say, setup = host.conversations.say, Setup(scope=Scope(domains=("personal",)), general=True)
    first = say(None, "Why is the sky blue?", setup, Watch())
    assert (first.answer.text, first.answer.note) == (
        "From afar",
        "Written by your server: big at 127.0.0.1.",
    )
    fake.raw = [event("Half")]
    failed = say(first.chat, "Why is grass green?", setup, Watch()).answer
    assert (failed.status, failed.text, "broke off" in failed.note) == (Status.FAILED, "Half", True)
    say(first.chat, "Why is snow white?", setup.but(scope=Scope(domains=("health",))), Watch())
    assert say(first.chat, "Why is the sea salty?", setup, Watch()).answer.text == "From here"
    assert len(fake.requests) == 2


def test_a_draft_names_the_server(host, served, amend):
    amend({domain.name: EVERYTHING for domain in host.vault.domains()})
    proposal = host.writing.draft(None, "A note of thanks to Ida", None, Watch())
    assert "Written by your server" in proposal.warnings[-1]


def test_a_server_is_kept_only_once_it_has_passed_the_self_test(places, made, psos, engine, fake):
    with closing(Host(places, made[0])) as host:
        install_models(host)
    engine.spans = [case.answer for case in CASES]
    setting = ("model", "server", "set", fake.address, "big", "--key", "--json")
    secrets = {"server's key": "a-long-secret"}
    assert "failed its test" in psos(*setting, secrets=secrets).errors[0]
    fake.reply = lambda said: next((f"Answer: {c.answer}" for c in CASES if c.question in said), "Hi")
    shown = psos(*setting, secrets=secrets)
    assert (shown.json["domains"], shown.json["has_key"]) == ([], True)
    assert "a-long-secret" not in str(shown.output)
    with closing(Host(places, made[0])) as host:
        host.rulebook.enact(Constitution.of({"consent": {"personal": EVERYTHING}}))
        fake.keys.clear()
        assert (chat(door(host, "personal")), fake.keys) == ("Hi", ["Bearer a-long-secret"])
        host.models.server.remove()
        assert (host.models.server.current(), host.rulebook.credentials.accounts()) == (None, {})
        with pytest.raises(PsosError, match="No server is set"):
            host.models.server.test(Watch())


SERVE = """
import socket, sys, uvicorn
from llama_cpp.server.app import create_app
from llama_cpp.server.settings import ModelSettings, ServerSettings

model = ModelSettings(model=sys.argv[1], n_ctx=512, n_threads=1, n_threads_batch=1, verbose=False)
app = create_app(server_settings=ServerSettings(api_key="a-long-secret"), model_settings=[model])
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([socket.socket(fileno=int(sys.argv[2]))])
"""


@pytest.mark.real_model
@pytest.mark.skipif(sys.platform == "win32", reason="The listening socket is inherited.")
def test_llama_cpp_pythons_own_server_streams_a_led_and_weighed_reply(real):
    examples = [("France", "Paris"), ("Spain", "Madrid"), ("Japan", "Tokyo")]
    messages = [Message("system", "Name the capital.")]
    for country, capital in examples:
        messages += [Message("user", f"Capital of {country}?"), Message("assistant", f"Answer: {capital}.")]
    prompt, shown = Prompt("p", (*messages, Message("user", "Capital of Italy?")), "Answer:", 7), []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = ModelServer(address=f"http://127.0.0.1:{listener.getsockname()[1]}/v1", model="135m")
        command = [sys.executable, "-c", SERVE, real[Role.CHAT], str(listener.fileno())]
        process = subprocess.Popen(command, pass_fds=[listener.fileno()])
    try:
        with pytest.raises(PsosError, match="Check the key"):
            client.sounded_out(server, "wrong", Watch())
        server = client.sounded_out(server, "a-long-secret", Watch())
        reply = client.generate(server, "a-long-secret", prompt, Sampling(stop=(".",)), Watch(), shown.append)
    finally:
        process.kill()
        process.wait()
    assert (reply.text, shown[-1].text, server.gives_probabilities) == ("Rome", "Rome", True)
    assert reply.logprobs
