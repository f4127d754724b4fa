"""The installed command, in processes of its own, on the real 135M model."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests import files

pytestmark = pytest.mark.real_model
LEASE = [
    "This tenancy agreement is made between Ruth Okafor, the landlord, and Jan Weiss, the tenant.",
    "The monthly rent is 940 euros. The tenant pays a deposit of 1,880 euros before moving in.",
]


class Machine:
    def __init__(self, folder, models):
        self.folder = folder
        (folder / "tmp").mkdir()
        (folder / "passphrase").write_text("correct horse battery\n")
        self.environment = os.environ | {
            "PSOS_HOME": str(folder / "home"),
            "PSOS_MODELS": str(models),
            "PSOS_PASSPHRASE_FILE": str(folder / "passphrase"),
            "TMPDIR": str(folder / "tmp"),
        }

    def start(self, *argv):
        command = [sys.executable, "-m", "psos", *map(str, argv), "--json"]
        return subprocess.Popen(
            command, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def run(self, *argv, lines=()):
        with self.start(*argv) as process:
            output, _ = process.communicate("\n".join(lines), timeout=600)
        assert process.returncode == 0
        return [json.loads(line) for line in output.splitlines()]

    def kill_when(self, argv, ready, lines=()):
        """Watches a command through other commands, which it must serve as the host, and kills it."""
        with self.start(*argv) as process:
            try:
                print(*lines, sep="\n", file=process.stdin, flush=True)
                while not (self.folder / "home" / "host.address").exists() or not ready():
                    assert process.poll() is None
                    time.sleep(0.05)
                children = psutil.Process(process.pid).children()
            finally:
                process.kill()
        (self.folder / "home" / "host.address").unlink()
        return children


def running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture(scope="module")
def machine(tmp_path_factory, model_folder, real):
    machine = Machine(tmp_path_factory.mktemp("m"), model_folder)
    machine.run("init")
    machine.run("model", "add", "smollm2-135m")
    return machine


def test_a_folder_is_added_and_asked_and_leaves_nothing_readable(machine, write):
    write("expenses.csv", "Date;Shop;Amount\n13.03.2024;Mill;12,50\n14.03.2024;Shell;60,25\n")
    lease = write("Lease.PDF", files.pdf(LEASE))
    assert len(machine.run("add", lease.parent)[0]["added"]) == 2
    assert {model["role"] for model in machine.run("model", "list")[0] if model["active"]} >= {
        "chat",
        "embedding",
    }
    assert machine.run("search", "cost of leasing an apartment")[0][0]["page"] == 2

    questions = [
        "How much is the deposit?",
        "Who won the world cup in 1998?",
        "How much did I spend in total?",
    ]
    deposit, football, spent = machine.run("ask", "-", lines=questions)
    assert "1,880" in deposit["answer"]
    assert [(c["source"], c["page"], c["quote"] in LEASE[1]) for c in deposit["citations"]] == [
        (str(lease), 2, True)
    ]
    assert (football["status"], football["timing"]["prompt_tokens"]) == ("declined", 0)
    assert spent["answer"] == "72.75"
    stored = [path for path in machine.folder.rglob("*") if path.is_file()]
    assert not [path for path in stored if b"Okafor" in path.read_bytes() or b"deposit" in path.read_bytes()]


def test_a_kill_in_mid_reply_keeps_the_question_and_the_words_so_far(machine):
    wish, seen = "Write a very long story about a lighthouse, in ten chapters.", []

    def turns():
        return [
            turn
            for chat in machine.run("chat", "list")[0]
            for turn in machine.run("chat", "show", chat["id"])[0]
        ]

    def writing():
        seen[:] = [turn["answer"] for turn in turns() if turn["status"] == "writing" and turn["answer"]]
        return seen

    children = machine.kill_when(["chat", "say", "--general", "-"], writing, lines=[wish] * 50)
    kept = turns()
    assert any(turn["question"] == wish and turn["answer"].startswith(seen[0]) for turn in kept)
    assert "writing" not in [turn["status"] for turn in kept]
    assert not any(map(running, children))


def test_a_kill_during_indexing_is_resumed_without_doubles(machine, write):
    folder = [write(f"{n}.txt", f"Crate {n} holds quinces.") for n in range(1500)][-1].parent

    def listed():
        return machine.run("library", "list", "--domain", "work")[0]

    machine.kill_when(["add", folder, "--domain", "work"], listed)
    machine.run("library", "resume")
    assert len(listed()) == 1500
    found = [hit["text"] for hit in machine.run("search", "crate 1499", "--domain", "work")[0]]
    assert (found[0], len(set(found))) == ("Crate 1499 holds quinces.", len(found))
    assert machine.run("check") == [{"problems": []}]


def test_a_task_is_done_checked_and_undone(machine, write):
    table = write("trip/expenses.csv", "Item;Cost\nTrain;80,50\nHotel;120,00\n")
    (task,) = machine.run("do", "total these expenses and write it up", "--workspace", table.parent)
    assert task["status"] == "done" and "200.50" in (table.parent / "expenses-report.md").read_text()
    machine.run("undo", task["task"])
    assert list(table.parent.iterdir()) == [table]


def test_a_task_killed_while_it_moves_files_is_finished_by_resuming(machine, write):
    (folder,) = {write(f"pile/{number}.log", str(number)).parent for number in range(1500)}
    rules = write("rules.toml", "[rules]\nmost_files = 5000\n")
    machine.run("constitution", "set", rules)
    machine.run("autonomy", "3")
    with machine.start("do", "Move the logs to old", "--workspace", folder) as process:
        while not (folder / "old").exists():
            assert process.poll() is None
            time.sleep(0.002)
        process.kill()
    (paused,) = machine.run("task", "list", "--open")[0]
    assert machine.run("task", "resume", paused["task"])[0]["status"] == "done"
    assert [path.name for path in folder.iterdir()] == ["old"] and len(list(folder.glob("old/*"))) == 1500


def test_a_course_is_made_from_a_document_and_its_exam_closes_the_subject(machine, write):
    notes = write(
        "lighthouses.md",
        "# The Skerry Light\n\n"
        "The Skerry Light was designed by Alma Torvik in 1868. Its tower is 41 metres tall. "
        "The granite for the tower came from Dunmore. The first keeper of the light was Edwin Marsh. "
        "The lamp burned paraffin until 1931. The Fresnel lens of the light weighs 2,300 kilograms. "
        "The Northern Lighthouse Trust has owned the station since 1974.\n",
    )
    (course,) = machine.run("course", "create", "Lights", "--from", notes, "--quick")
    (cards,) = machine.run("course", "cards", "Lights")
    assert course["cards"] == len(cards) > 2
    assert all(card["citation"]["quote"] in notes.read_text() for card in cards)
    with machine.start("exam", "Lights") as left:
        left.communicate("")
    with machine.start("chat", "say", "Who designed the Skerry Light?") as refused:
        output, _ = refused.communicate("")
    assert (left.returncode, refused.returncode) == (3, 1) and "exam" in json.loads(output)["note"]
    assert machine.run("exam", "Lights", "--end")[0]["finished"]
    assert "Torvik" in machine.run("ask", "Who designed the Skerry Light?")[0]["answer"]
