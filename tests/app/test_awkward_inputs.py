"""Inputs that other tests meet one layer at a time, here from the command to its result."""

import base64

import pytest

from psos.app.chatting.talk import Setup
from psos.core.inference.jobs import Reply
from psos.core.inference.worker.reasoning import fold
from psos.progress import Watch
from psos.vault.keys import Keys
from tests import files
from tests.conftest import PASSPHRASE

COSTS = [["Ausgaben 2024"], [], ["Shop", "Cost"], ["Café Müller", 12.5], [], ["Mill", 1234.0], ["Inn", 0.75]]


def test_a_folder_of_awkward_files_is_read_or_named_and_nothing_stored_is_lost(psos, host, write, tmp_path):
    whole, folder = files.pdf(["The heron nests in May."]), "Meine Bücher/契約 2024"
    good = [
        write(f"{folder}/BIRDS.PDF", whole),
        write(f"{folder}/Größe é.TXT", "Café Müller, 12 €".encode("utf-16")),
    ]
    stored = write(f"{folder}/lease.pdf", files.pdf(["The rent is 940 euros."]))
    host.close()
    assert psos("add", stored).status == 0
    causes = {
        write(f"{folder}/lease.pdf", whole[:-200]): "cut short",
        write(f"{folder}/locked.pdf", files.pdf(["a"], encrypt="secret")): "password",
        write(f"{folder}/old.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)): "Save it as .docx",
    }
    lock = write(f"{folder}/~$old.docx", "Owner")

    run = psos("add", tmp_path / "documents", "--json")
    failed = {problem["path"]: problem["reason"] for problem in run.json["failed"]}
    assert (run.status, sorted(run.json["added"]), len(failed)) == (1, sorted(map(str, good)), len(causes))
    assert all(cause in failed[str(path)] for path, cause in causes.items())
    assert [problem["path"] for problem in run.json["skipped"]] == [str(lock)]
    for query, source in {"heron": good[0], "muller": good[1], "rent": stored}.items():
        assert psos("search", query, "--json").json[0]["source"] == str(source)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "\r\n".join(";".join(map(str, row)).replace(".", ",") for row in COSTS).encode("cp1252")),
        ("a.xlsx", files.xlsx({"Sheet1": COSTS})),
    ],
    ids=["csv", "xlsx"],
)
def test_a_table_with_a_title_empty_rows_and_decimal_commas_has_the_sum_of_its_rows(add, ask, name, content):
    add(name, content)
    assert ask("How much did I spend?").text == "1247.25"


@pytest.fixture
def says(host, engine, monkeypatch):
    def says(reply):
        monkeypatch.setattr(engine, "_generate", lambda *_: reply)
        turn = host.conversations.say(None, "Name a river.", Setup(general=True), Watch())
        return host.conversations.turns(turn.chat)[0].answer

    return says


def test_reasoning_that_only_closes_is_kept_apart_from_the_stored_answer(says):
    reasoning, text = fold("Rivers flow.</think>\nThe Seine.")
    answer = says(Reply(text, reasoning=reasoning))
    assert (answer.text, answer.reasoning) == ("The Seine.", "Rivers flow.")


def test_a_history_that_was_cut_is_said_to_be_and_the_reply_goes_on(says):
    answer = says(Reply("The Seine.", dropped=2))
    assert (answer.text, "oldest messages no longer fit" in answer.note) == ("The Seine.", True)


@pytest.mark.parametrize("state", ["absent", "locked"])
def test_without_its_keyring_a_vault_wants_the_passphrase_and_holds_no_bare_key(
    psos, places, made, keyring, monkeypatch, state
):
    made[0].use_keyring(True)
    assert psos("domain", "list", secrets={"passphrase": "not needed"}).status == 0
    if state == "absent":
        monkeypatch.setattr("psos.vault.system_keyring.backend", lambda: None)
    else:
        monkeypatch.setattr(type(keyring), "get_password", lambda *_: 1 / 0)
    assert "passphrase" in psos("domain", "list", secrets={"passphrase": "not the right one"}).errors[0]
    assert psos("domain", "list").status == 0

    keys = Keys.by_passphrase(places.home, PASSPHRASE)
    secrets = [keys._master, *(keys.domain_key(file.stem) for file in places.home.glob("domains/*.db"))]
    spellings = (
        bytes,
        base64.b16encode,
        base64.b64encode,
        base64.urlsafe_b64encode,
        lambda key: key.hex().encode(),
    )
    stored = b"".join(file.read_bytes() for file in places.home.rglob("*") if file.is_file())
    assert len(secrets) > 1
    assert not [key for key in secrets for spelt in spellings if spelt(key) in stored]
