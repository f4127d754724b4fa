from contextlib import closing

import pytest

from psos.agents.specialists.health.limits import POINTERS, REFUSALS
from psos.app.chatting.talk import Setup
from psos.app.host import Host
from psos.app.tasks import Brief
from psos.core.governance.policy import Denied
from psos.core.sources import Excerpt
from psos.core.tasks.task import State, Step
from psos.progress import Watch
from psos.text.times import When
from psos.vault.library.library import Scope
from tests.scripted import install_models

LETTER = "20 March 2024\n\nFerritin 9 ug/L (15-150)\n\nTake ramipril 5 mg once daily.\n"


@pytest.fixture
def letter(add):
    return add("letter.txt", LETTER, "health")


@pytest.fixture
def run(host):
    def run(tool, words):
        return host.tasks.resume(
            host.tasks.open(words, Brief(agent="health"), Step(tool=tool, words=words)).id, Watch()
        )

    return run


def approve(host, task):
    return host.tasks.decide(host.tasks.status(task.id).approvals[0].id, True, Watch())


def test_its_tools_answer_from_the_health_domain_alone_and_without_the_chat_model(
    host, engine, add, letter, run
):
    add("other.txt", "Sodium 120 mmol/L (135-145) on 3 May 2024.")
    tasks = [
        run("health_timeline", "Show my health timeline"),
        run("health_visit", "What should I ask my doctor?"),
        run("health_term", "What does ferritin mean?"),
    ]
    for task in tasks:
        assert (task.state, task.domain, task.sources) == (State.DONE, "health", {letter.id})
        assert "erritin" in task.summary and "Sodium" not in task.summary
    assert "language model wrote" in tasks[-1].summary
    assert not any(hasattr(job, "prompt") for job in engine.jobs)


def test_a_reminder_waits_for_the_owner_at_any_level_and_goes_with_its_record(host, letter, run):
    host.rulebook.set_level("health", 4)
    task = run("health_reminder", "Remind me to take my ramipril at 8am")
    assert task.state is State.WAITING and not host.today.agenda.open()
    assert approve(host, task).state is State.DONE
    (item,) = host.today.agenda.open()
    assert (item.domain, item.sources) == ("health", {letter.id})
    assert item.text == "“Take ramipril 5 mg once daily.” (letter.txt)"
    host.tasks.undo(task.id, Watch())
    assert not host.today.agenda.open()


def test_a_reminder_needs_a_clinician_and_their_dose(host, letter, run):
    assert (
        "only reminders that a clinician gave" in run("health_reminder", "Remind me of aspirin at 8").summary
    )
    assert "do not change a dose" in run("health_reminder", "Remind me of 20 mg ramipril at 8").summary
    told = run("health_reminder", "Dr Lee told me to take ramipril 10 mg daily, remind me")
    told = host.tasks.reply(told.id, "8am", Watch())
    assert "Another dose is on record" in host.tasks.status(told.id).approvals[0].why
    assert approve(host, told).summary.endswith("at 08:00: Dr Lee told me to take ramipril 10 mg daily")


def test_the_core_refuses_words_that_are_neither_the_owners_nor_a_records(host, letter):
    task = host.health.open_reminder("My doctor said to walk")
    door = host.doors.for_task(task, Watch(), lambda task: None)
    forged = Excerpt(door.sources()[0], 0, "Take 50 mg.")
    for instruction in ("Take 50 mg.", forged):
        with pytest.raises(Denied):
            door.health.propose_reminder(instruction, When(at="2030-01-01T09:00"), ())


def test_its_tools_keep_its_limits_and_point_to_urgent_care_first(host, run):
    assert run("health_term", "What is wrong, should I double my dose?").summary == REFUSALS["treatment"]
    assert run("health_reminder", "I can't breathe, remind me at 8").summary.startswith(POINTERS["emergency"])
    assert run("health_worry", "Add to my visit list: can I stop the tablets?").state is State.DONE
    assert [question.text for question in host.health.chart(Watch()).questions] == ["can I stop the tablets?"]


def test_a_summary_on_health_is_in_the_records_own_words(host, engine, write):
    folder = write("note.txt", "The scan showed a small cyst on the kidney.").parent
    engine.replies["summarise"] = "The scan showed a cyst on the kidney."
    step = Step(tool="summarise", words="Summarise note.txt", arguments={"files": "note.txt"})
    task = host.tasks.open(step.words, Brief(str(folder), agent="health"), step)
    assert host.tasks.resume(task.id, Watch()).steps[0].outcome.result == (
        "The scan showed a small cyst on the kidney."
    )


def test_a_result_is_read_from_the_timeline_however_it_is_asked_for(host, engine, add, letter, run):
    later = add("later.txt", "2 May 2024\n\nFerritin 40 ug/L (15-150)\n", "health")
    asked = host.asking.ask("Is my ferritin normal?", Scope(domains=("health",)), Watch())
    assert asked.sources == {letter.id, later.id}
    chatted = host.conversations.say(None, "What is my ferritin?", Setup(), Watch()).answer
    for text in (asked.answer.text, chatted.text, run("health_term", "What is my ferritin?").summary):
        assert text.startswith("Latest, 2 May 2024: Ferritin 40 ug/L")


def test_an_errand_for_a_medicine_is_a_todo_and_no_instruction_to_take_it(host, letter, run):
    assert run("health_reminder", "Remind me to collect my ramipril tomorrow at 5pm").state is State.DONE
    (item,) = host.today.agenda.open()
    assert (item.what, item.text, item.domain) == ("todo", "collect my ramipril", "health") and item.when


def test_a_habit_of_taking_a_medicine_becomes_its_instructions_reminder(host, letter, run):
    task = run("health_reminder", "I want to take my ramipril seven days a week at 8am")
    assert "every day at 08:00: “Take ramipril 5 mg" in approve(host, task).summary
    assert run("health_reminder", "Should I double my ramipril every day?").summary == REFUSALS["treatment"]


def test_a_todo_that_names_a_medicine_is_kept_in_health(host):
    for errand in ("buy stamps", "buy omeprazole"):
        host.conversations.say(None, f"Add {errand} to my to-do list", Setup(), Watch())
    host.conversations.say(None, "Remind me to call the dentist at 9", Setup(), Watch())
    kept = {item.text: item.domain for item in host.today.agenda.open()}
    assert kept == {"buy stamps": "personal", "buy omeprazole": "health", "call the dentist": "personal"}


def test_no_other_agent_does_its_work_and_it_reaches_nobody(host, letter):
    task = host.tasks.resume(host.health.open_worry("my knee", "daily").id, Watch())
    assert task.state is State.BLOCKED and not host.today.agenda.open()
    with pytest.raises(Denied):
        host.doors.open(Scope(domains=("health",)), Watch(), "daily").sources()
    assert not {"network", "message"} & set(host.doors.governance.profiles.get("health").scope.permissions)


def test_the_commands_give_each_line_its_source(psos, places, made, write):
    with closing(Host(places, made[0])) as host:
        install_models(host)
        host.librarian.add([path := write("letter.txt", LETTER)], Watch(), "health", "")
    (entry,) = psos("health", "timeline", "--json").json
    assert (entry["date"], entry["result"]["flag"], entry["source"]) == ("2024-03-20", "low", str(path))
    assert "Ferritin was 9 ug/L" in psos("health", "visit").output[0]
    assert psos("health", "term", "ferritin", "--json").json["origin"] == "glossary"
    (offered,) = psos("health", "reminders", "--json").json["instructions"]
    assert psos("health", "remind", "--instruction", offered["id"], "--when", "8am").status == 3
    assert psos("health", "check", "I want to die", "--json").json["urgent"] == POINTERS["crisis"]
