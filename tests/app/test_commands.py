import json
import threading
from contextlib import closing
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import pytest

from psos.app.cli import dispatch, link
from psos.app.cli.terminal import Terminal
from psos.app.host import Host
from psos.errors import explain
from tests.scripted import install_models


@pytest.fixture(params=["as the host", "beside the window"])
def ready(request, places, made, engine, write):
    """A vault with models. Every command must work alike in its own process and handed over to another."""
    with closing(Host(places, made[0])) as host:
        install_models(host)
        dispatch.serve(host)
        if request.param == "as the host":
            host.close()
        engine.spans = ["940 euros"]
        yield write("lease.txt", "The monthly rent is 940 euros.")


def test_init_prints_a_recovery_key_and_is_refused_the_second_time(psos):
    assert len(psos("init", "--json").json["recovery_key"]) == 39
    again = psos("init", "--json")
    assert (again.status, again.output) == (1, [])


def test_without_a_vault_the_message_says_how_to_make_one(psos):
    assert "psos init" in psos("search", "rent").errors[0]


def test_wrong_usage_has_status_2(psos):
    with pytest.raises(SystemExit, match="2"):
        psos("search")


def test_a_wrong_passphrase_runs_nothing(psos, ready):
    run = psos("add", ready, secrets={"passphrase": "not the right one"})
    assert (run.status, run.output, run.errors) == (1, [], ["That passphrase is wrong."])


def test_add_reports_each_file(psos, ready, write, monkeypatch):
    bad = write("bad.pdf", b"%PDF-1.4 cut")
    monkeypatch.chdir(ready.parent)
    first, second = psos("add", ".", "--json"), psos("add", "lease.txt", "--json")
    assert (first.status, first.json["added"], first.json["failed"][0]["path"]) == (1, [str(ready)], str(bad))
    assert (second.status, second.json["added"], second.json["unchanged"]) == (0, [], [str(ready)])
    assert psos("forget", bad, "--json").json["removed"] == [str(bad)]
    assert psos("library", "failures", "--json").json == []


def test_search_and_ask_give_the_promised_fields(psos, ready):
    psos("add", ready)
    assert psos("search", "rent", "--json").json == [
        {"source": str(ready), "page": None, "text": ready.read_text()}
    ]
    asked = psos("ask", "What is the monthly rent?", "--json").json
    assert (asked["answer"], asked["status"], asked["citations"][0]["quote"]) == (
        "940 euros",
        "answered",
        ready.read_text(),
    )
    assert 0 < asked["timing"]["first_token_s"] <= asked["timing"]["total_s"]
    assert asked["timing"]["prompt_tokens"] == 20
    assert 0.5 < asked["confidence"] < 1


def test_a_dash_answers_line_by_line_and_a_refusal_is_a_result(psos, ready):
    psos("add", ready)
    run = psos("ask", "-", "--json", lines=["What is the monthly rent?", "", "Who is the king of Peru?"])
    assert (run.status, [json.loads(line)["status"] for line in run.output]) == (0, ["answered", "declined"])


def test_a_compartment_is_asked_only_by_name(psos, ready):
    psos("add", ready, "--domain", "Health")
    assert psos("search", "rent", "--json").json == []
    assert (
        psos("ask", "What is the monthly rent?", "--domain", "health", "--json").json["answer"] == "940 euros"
    )


def test_shredding_needs_a_yes(psos, ready):
    psos("add", ready, "--domain", "work")
    refused = psos("forget", "--domain", "work")
    assert (refused.status, "1 document" in refused.errors[0]) == (1, True)
    assert psos("forget", "--domain", "work", "--yes", "--json").json["removed"] == [str(ready)]
    assert psos("library", "list", "--json").json == []
    assert psos("audit", "verify", "--json").json["ok"]


def test_documents_are_shown_collected_moved_and_saved(psos, ready, tmp_path):
    psos("add", ready)
    assert psos("collection", "add", "flat", ready, "--json").json == [{"name": "flat", "documents": 1}]
    psos("library", "move", ready, "--to", "work")
    assert psos("library", "list", "--collection", "flat", "--json").json[0]["domain"] == "work"
    assert psos("library", "show", ready).output == [ready.read_text()]
    assert [psos("library", "save", ready, tmp_path / "copy.txt").status for _ in range(2)] == [0, 1]
    assert (tmp_path / "copy.txt").read_bytes() == ready.read_bytes()
    assert psos("collection", "remove", "flat", ready, "--json").json == []


def test_a_chat_is_saved_and_found(psos, ready):
    psos("add", ready)
    chat = psos("chat", "say", "What is the monthly rent?", "--json").json["chat"]
    assert [found["id"] for found in psos("chat", "list", "940", "--json").json] == [chat]
    assert "940 euros" in psos("chat", "show", chat).output[0]


def test_a_lost_passphrase_is_replaced_with_the_recovery_key(psos, ready, made):
    assert (
        psos(
            "passphrase", "recover", secrets={"recovery key": made[1], "new passphrase": "a new beginning"}
        ).status
        == 0
    )
    assert [psos("check", secrets=secrets).status for secrets in ({}, {"passphrase": "a new beginning"})] == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    "argv",
    [
        ("add", "missing.txt"),
        ("add", ".", "--domain", "wrok"),
        ("forget", "missing.txt"),
        ("ask", "Why?", "--agent", "nobody"),
        ("settings", "idle_minutes", "-5"),
        ("search", "x", "--limit", "0"),
    ],
)
def test_bad_arguments_get_a_sentence_and_status_1(psos, ready, argv):
    run = psos(*argv)
    assert (run.status, len(run.errors)) == (1, 1)
    assert "inside the program" not in run.errors[0]


def test_the_socket_serves_only_those_who_can_unlock(places, host, psos):
    dispatch.serve(host)
    with pytest.raises(AuthenticationError):
        Client((places.home / link.ADDRESS_FILE).read_text(), authkey=b"a guess")
    assert psos("domain", "list").status == 0


def test_sealing_stops_a_guests_work(places, host, psos, engine):
    dispatch.serve(host)
    engine.replies["chat"], engine.pause_after_words, runs = "one two", 1, []
    guest = threading.Thread(target=lambda: runs.append(psos("chat", "say", "--general", "Count")))
    guest.start()
    assert engine.paused.wait(20)
    host.close()
    guest.join()
    assert (runs[0].status, runs[0].errors) == (1, ["Stopped."])


def test_escape_sequences_in_a_document_do_not_reach_the_terminal(capsys):
    Terminal().out("plain \x1b]0;title\x07 text")
    assert "\x1b" not in capsys.readouterr().out


def test_a_fault_in_the_program_is_reported_without_the_owners_text():
    try:
        {}["my diagnosis"]
    except KeyError as error:
        assert "KeyError in test_commands.py" in explain(error)
        assert "diagnosis" not in explain(error)


def test_a_folder_reaches_a_compartment_only_by_its_name(psos, ready, write):
    lab = write("lab.txt", "The diagnosis is gout.")
    psos("add", lab, "--domain", "health")
    psos("add", ready)
    assert psos("search", "diagnosis", "--file", ready.parent, "--json").json == []
    assert len(psos("search", "diagnosis", "--file", lab, "--json").json) == 1
    assert psos("library", "move", ready.parent, "--to", "work", "--json").json["moved"] == [str(ready)]
    assert psos("forget", ready.parent, "--domain", "work", "--json").json["removed"] == [str(ready)]
    assert psos("forget", ready.parent, "--json").json["removed"] == [str(lab)]
    assert psos("forget").status == 2


def test_a_mistyped_path_leaves_no_lasting_warning_and_a_bare_name_gets_a_hint(psos, ready):
    psos("add", ready, "missing.txt")
    assert psos("library", "failures", "--json").json == []
    assert psos("forget", "lease.txt").errors[0].endswith(f"Did you mean {ready}?")
