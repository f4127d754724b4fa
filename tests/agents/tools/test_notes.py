import pytest

from psos.progress import Watch


def agenda(host):
    return [(item.what, item.text, bool(item.when)) for item in host.doors.records.agenda.open()]


def test_reminders_to_dos_and_later_tasks_reach_the_agenda_until_undone(desk, host):
    desk.do("remind", "Remind me to call Bo tomorrow at 9, please")
    desk.do("todo", "Add “renew passport” to my to-do list")
    desk.put("a.pdf").do("schedule", "Every Friday at 5 move the PDFs into Archive")
    assert desk.changes() == {}
    assert sorted(agenda(host)) == [
        ("reminder", "call Bo", True),
        ("task", "move the PDFs into Archive", True),
        ("todo", "renew passport", False),
    ]
    host.tasks.undo(desk.task.id, Watch())
    assert len(agenda(host)) == 2


def test_a_reminder_asks_until_it_has_a_time(desk, host):
    desk.do("remind", "Remind me to call Bo")
    assert desk.reply("whenever").question.slot == "when"
    desk.reply("tomorrow at 9")
    assert agenda(host) == [("reminder", "call Bo", True)]


def test_a_memory_is_kept_in_the_owners_words_until_undone(desk, host):
    desk.do("remember", "Remember that my dentist is Dr Roth")
    assert [memory.text for memory in host.doors.records.memories.all()] == ["My dentist is Dr Roth"]
    host.tasks.undo(desk.task.id, Watch())
    assert host.doors.records.memories.all() == []


@pytest.mark.parametrize(
    ("tool", "words", "why"),
    [
        ("todo", "Add a to-do", "Say what"),
        ("remember", "Remember that.", "Say what"),
        ("schedule", "Go", "time"),
    ],
)
def test_a_note_without_substance_is_not_kept(desk, host, tool, words, why):
    desk.do(tool, words)
    assert why in desk.refusal() and agenda(host) == []
