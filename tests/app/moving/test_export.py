import csv
import json
import zipfile
from datetime import date

import icalendar
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psos.app.chatting.talk import Setup
from psos.app.learning import starter
from psos.app.moving.export import records
from psos.app.moving.export.folder import LONGEST_NAME, Folder, safe_name
from psos.core.growth.goals import Goal
from psos.core.learning.sitting import Occasion, Sitting
from psos.errors import Cancelled, PsosError
from psos.progress import Watch
from psos.vault.dossiers import Dossier, Dossiers

CALENDAR = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART:20300101T090000Z\r\n"
CALENDAR += "SUMMARY:Rowing\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def everything_in(folder):
    return b"\n".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_what_the_owner_made_comes_out_in_formats_that_other_programs_read(host, add, write, do, engine, out):
    add("a/Rent.txt", "The rent is 940 euros.")
    add("b/Rent.txt", "The deposit is due.")
    add("labs.txt", "Ferritin 12", "health")
    engine.spans = ["940 euros"]
    host.conversations.say(None, "What is the rent?", Setup(), Watch())
    host.memories.add('=HYPERLINK("x") is my favourite formula')
    host.today.add("reminder", "water the ferns, and the fig every Monday at 9")
    host.today.add("todo", "buy stamps")
    host.writing.create("Dear landlord", None)
    host.growth.goals.add(Goal(text="Learn to row"))
    host.calendars.add(write("club.ics", CALENDAR), date(2030, 1, 1), Watch(), "personal")
    starter.start(host.courses)
    do("list the files")
    done = host.exporter.export(out, Watch())

    personal, learning = out / "domains" / "personal", out / "domains" / "learning"
    assert not done.problems and done.counts == {"document": 3, "chat": 1, "draft": 1, "course": 1}
    assert (personal / "documents" / "a" / "Rent.txt").read_text() == "The rent is 940 euros."
    assert (out / "domains" / "health" / "documents" / "labs.txt").read_text() == "Ferritin 12"
    assert b"Ferritin" not in everything_in(personal)
    ((turn,),) = (chat["turns"] for chat in json.loads((personal / "chats.json").read_text()))
    assert (turn["answer"], turn["citations"][0]["quote"]) == ("940 euros", "The rent is 940 euros.")
    assert "What is the rent?" in next((personal / "chats").glob("*.md")).read_text()
    assert list(csv.reader((personal / "memories.csv").read_text().splitlines()))[1][0].startswith(
        "'=HYPERLINK"
    )
    assert "list the files" in (personal / "tasks.csv").read_text()
    agenda = icalendar.Calendar.from_ical((personal / "agenda.ics").read_bytes())
    ((event,), (todo,)) = agenda.walk("VEVENT"), agenda.walk("VTODO")
    assert event["summary"] == "water the ferns, and the fig" and event["rrule"]["FREQ"] == ["WEEKLY"]
    assert todo["summary"] == "buy stamps"
    assert next((personal / "calendars").iterdir()).read_bytes() == CALENDAR.encode()
    assert "Dear landlord" in (personal / "drafts" / "Dear landlord.md").read_text()
    assert "Learn to row" in (learning / "goals.csv").read_text()
    assert zipfile.is_zipfile(next((learning / "courses").glob("*.apkg")))
    assert json.loads((out / "agents" / "daily.json").read_text())["name"] == "daily"
    assert (out / "constitution.toml").read_text() and "Nothing in this folder is encrypted" in (
        out / "README.md"
    ).read_text()
    assert "export everything" in [
        row["body"]["action"] for row in json.loads((out / "audit-log.json").read_text())
    ]
    assert all(json.loads(path.read_bytes()) for path in out.rglob("*.json"))
    assert not (out / "UNFINISHED.txt").exists()


def test_kinds_of_record_and_tables_that_the_export_has_never_heard_of_come_out_too(host, out):
    class Recipe(Dossier):
        kind = "recipe"
        text: str

    recipes = Dossiers(host.vault, Recipe)
    recipes.attach(recipes.add(Recipe(text="quince jelly")).id, [b"a photo of jars"])
    with host.vault.domain("work").store.connection() as connection:
        connection.executescript(
            "CREATE TABLE note (text, data); INSERT INTO note VALUES ('a new table', x'ff00')"
        )
    host.exporter.export(out, Watch())
    assert all(words in everything_in(out) for words in (b"quince jelly", b"a photo of jars", b"a new table"))


def test_no_secret_comes_out(host, out):
    host.rulebook.add_mail_account("me@example.org", "mail.example.org", 465, "me", "hunter2-hunter2")
    host.exporter.export(out, Watch())
    assert b"mail.example.org" in everything_in(out) and b"hunter2" not in everything_in(out)
    server = {
        "command": ["serve", "--api-key", "hunter2", "PAT=hunter2", "-phunter2", "hunter2", "-v", "/srv"],
        "url": "https://me:hunter2@a.example/s/hunter2/mcp?k=hunter2",
    }
    told = json.dumps(records._without_secrets({"body": server}))
    assert "hunter2" not in told and all(kept in told for kept in ("serve", "/srv", "https://a.example"))


def test_it_overwrites_nothing_and_leaves_nothing_when_stopped(host, add, out, folder):
    with pytest.raises(PsosError, match="not an empty folder"):
        host.exporter.export(folder, Watch())
    add("a.txt", "private")
    watch = Watch(lambda progress: "records" in progress.stage and watch.cancel())
    with pytest.raises(Cancelled):
        host.exporter.export(out, watch)
    assert not out.exists()


def test_an_exam_keeps_it_closed(host, out):
    exam = Sitting(state="examining", occasion=Occasion.EXAM, turns=())
    Dossiers(host.vault, Sitting).add(exam)
    with pytest.raises(PsosError, match="exam"):
        host.exporter.export(out, Watch())


def test_the_command_names_a_damaged_domain_and_exports_the_others(host, add, psos, out):
    add("a.txt", "zebrafish")
    add("b.txt", "contract " * 3000, "work")
    work = host.vault.domain("work").store.path
    host.close()
    work.write_bytes(b"rot" * 4096)
    run = psos("export", out, "--json")
    assert (run.status, run.json["documents"], run.json["encrypted"]) == (1, 1, False)
    assert "not encrypted" in run.errors[-1] and "work domain" in (out / "README.md").read_text()


def test_names_that_clash_or_lead_elsewhere_get_files_of_their_own(tmp_path):
    folder = Folder(tmp_path, Watch())
    wanted = [
        "a.txt",
        "A.TXT",
        "a (2).txt",
        "../../up",
        "/etc/x",
        "..",
        "",
        "NUL.txt",
        "é" * 300 + ".pdf",
        "e\u0301",
    ]
    paths = [folder.write(name, name) for name in (*wanted, "é")]
    assert {path.parent for path in paths} == {tmp_path}
    assert len({path.name.lower() for path in paths}) == len(paths)
    assert (paths[7].name, paths[8].suffix) == ("_NUL.txt", ".pdf")


@given(st.text(st.sampled_from("./\\: \0\nacon字\udc80") | st.characters(), max_size=200))
def test_any_text_gives_a_name_that_every_system_takes(text):
    name = "".join(safe_name(text))
    assert 0 < len(name.encode()) <= LONGEST_NAME + 1
    assert not set(name) & set('/\\:\0\n*?"<>|') and name == name.strip(". ")
