import pytest

from psos.app.chatting.talk import Setup
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope


def test_a_chat_answers_from_its_attached_files_from_then_on(host, add, write, engine, psos):
    add("old.txt", "The rent is 500 euros. The deposit is 1 euro.")
    lease, terms = (
        write("lease.txt", "The rent is 940 euros."),
        write("terms.txt", "The deposit is 70 euros."),
    )
    engine.spans = ["500 euros", "1 euro", "940 euros", "70 euros"]
    host.close()
    first = psos("chat", "say", "What is the rent?", "--attach", lease, "--json").json
    say = ("chat", "say", "--chat", first["chat"], "--json")
    later = psos(*say, "What is the deposit?", "--attach", terms).json, psos(*say, "What is the rent?").json
    assert [turn["answer"] for turn in (first, *later)] == ["940 euros", "70 euros", "940 euros"]
    refused = psos(*say, "What is this?", "--attach", write("bad.pdf", b"%PDF-1.4 cut"))
    assert (refused.status, "bad.pdf" in refused.errors[0]) == (1, True)
    assert len(psos("chat", "show", first["chat"], "--json").json) == 3


def test_a_new_file_joins_its_chat_in_a_compartment_and_a_known_one_stays_where_it_is(host, add, write):
    lease, setup = add("lease.txt", "The rent is 940 euros.", "work"), Setup(scope=Scope(domains=("health",)))
    chat = host.conversations.say(None, "Anything?", setup, Watch()).chat
    files = [write("lease.txt", "The rent is 940 euros."), write("scan.txt", "All is well.")]
    attached = host.attachments.attach(chat, files, Setup(), Watch())
    assert {d.name: d.domain for d in attached.documents} == {lease.name: "work", "scan.txt": "health"}
    assert host.conversations.setup(chat) == attached.setup
    with pytest.raises(PsosError, match="no folder"):
        host.attachments.attach(chat, [files[0].parent], setup, Watch())
