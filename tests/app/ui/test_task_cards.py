import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QTableWidget

from psos.app.ui.tasks.approval import ApprovalDialog
from psos.app.wording import task_standing
from psos.core.tasks.checks import Finding
from psos.core.tasks.task import Contract, Grid, Mode, Outcome, State, Step, Task

REPLACE = 'Replace "old" with "new" in a.txt'
CREATE = 'Create b.txt that says "hi"'


def dialog_of(owner):
    owner.find(QAbstractButton, "Approve")
    (dialog,) = owner.visible(ApprovalDialog)
    return dialog


def stored(*steps, state=State.DONE):
    return Task(agent="daily", contract=Contract(request="Total it"), state=state, steps=steps)


def test_a_task_is_shown_checked_and_one_click_undoes_it(owner, folder):
    owner.ask(CREATE)
    owner.sees("Done and checked")
    assert "Write a file" in owner.screen()
    assert (folder / "b.txt").exists()
    assert "Answer again" not in [button.accessibleName() for button in owner.visible(QAbstractButton)]
    owner.click("Undo")
    owner.sees("Removed: b.txt")
    assert not (folder / "b.txt").exists()
    assert "Checked" not in owner.screen()


def test_an_undo_says_what_it_left_alone(owner, folder):
    owner.ask(CREATE)
    owner.sees("Done and checked")
    (folder / "b.txt").write_text("mine now")
    owner.click("Undo")
    owner.sees("Left alone, as it has changed since: b.txt")


def test_the_approval_opens_by_itself_with_the_exact_change(owner, folder):
    owner.ask(REPLACE)
    dialog = dialog_of(owner)
    assert {"-<b>old</b> word", "+<b>new</b> word"} <= set(dialog.lines.toPlainText().splitlines())
    assert "Can be undone" in owner.screen()
    (act,) = owner.window.host.tasks.approvals()
    assert act.why in owner.screen()
    assert act.digest not in owner.screen()
    owner.click("Show the digest")
    owner.sees(act.digest)
    owner.click("Approve")
    owner.sees("Done and checked")
    assert "new" in (folder / "a.txt").read_text()


def test_enter_never_approves(owner, folder):
    owner.ask(REPLACE)
    dialog = dialog_of(owner)
    for focused in (dialog.lines, owner.find(QAbstractButton, "Approve"), dialog):
        focused.setFocus()
        owner.qtbot.keyClick(focused, Qt.Key.Key_Return)
    assert dialog.isVisible()
    assert owner.window.host.tasks.approvals()


def test_declining_changes_nothing(owner, folder):
    owner.ask(REPLACE)
    owner.click("Decline")
    owner.sees("You declined this step.")
    assert "Blocked" in owner.screen()
    assert "old" in (folder / "a.txt").read_text()


def test_a_waiting_step_is_steered_with_new_words(owner, folder):
    owner.ask(REPLACE)
    dialog_of(owner).reject()
    owner.click("Steer")
    owner.type("Say what this step", CREATE)
    owner.click("Change the step")
    owner.sees("Done and checked")
    assert (folder / "b.txt").exists()
    assert "old" in (folder / "a.txt").read_text()


def test_a_copilot_asks_before_each_step_and_declining_skips_it(owner, folder):
    owner.pick("Way of working", "Copilot: you agree to each step")
    owner.ask(CREATE)
    owner.click("Skip this step")
    owner.sees("You skipped every step.")
    assert not (folder / "b.txt").exists()


def test_a_question_is_answered_on_the_card(owner, folder):
    owner.ask("Remind me to call Bo")
    owner.sees("When should I remind you?")
    owner.type("Your reply", "tomorrow at 9")
    owner.click("Reply")
    owner.sees("Done and checked")
    owner.click("Today")
    owner.sees("Tomorrow at 09:00")


def test_a_request_that_no_tool_serves_is_blocked(owner, folder):
    owner.ask("@daily defragment a.txt")
    owner.sees("Blocked")
    assert "I have no tool" in owner.screen()
    assert "Done" not in owner.screen()


def test_the_folder_opens_from_the_card(owner, folder, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    owner.ask(CREATE)
    owner.click("Open folder")
    assert opened == [str(folder.resolve())]


def test_a_result_is_a_table_and_markup_in_it_stays_text(owner):
    grid = Grid(header=("Shop", "Total"), rows=(("<i>Bo</i>", "12.50"),), figures=(1,))
    outcome = Outcome(said="<b>One</b> shop", grid=grid, assumed=("Amounts are in euros.",))
    owner.window.host.doors.records.tasks.add(
        stored(Step(tool="", words="Total it", state="done", outcome=outcome))
    )
    owner.click("Activity")
    assert owner.find(QTableWidget, "Result").item(0, 0).text() == "<i>Bo</i>"
    owner.sees("Assumed: Amounts are in euros.")
    assert {w.textFormat() for w in owner.visible(QLabel) if "<" in w.text()} == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize(
    ("findings", "words"),
    [([0], "Done"), ([1, 2], "Done and checked"), ([1, 0], "Done, partly checked")],
)
def test_checked_is_said_only_of_steps_with_passing_findings(findings, words):
    passed = Finding(what="It is there", ok=True)
    steps = (Step(tool="", words="", state="done", findings=(passed,) * count) for count in findings)
    assert task_standing(stored(*steps)) == words


def test_the_folder_and_the_mode_outlast_a_new_scope_and_a_new_chat(owner, folder):
    owner.pick("Way of working", "Copilot: you agree to each step")
    owner.pick("What to ask", "General chat, unverified")
    owner.click("New chat")
    choices = owner.workspace.chat.composer.choices
    assert (choices.setup.workspace, choices.setup.mode) == (str(folder), Mode.COPILOT)
    owner.pick("Folder to work in", "No folder")
    assert choices.setup.workspace == ""


def test_a_folder_dropped_on_the_composer_is_offered_to_work_in(owner, tmp_path):
    dragged, composer = QMimeData(), owner.workspace.chat.composer
    dragged.setUrls([QUrl.fromLocalFile(str(tmp_path))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(QPointF(), actions, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    composer.dropEvent(drop)
    assert drop.dropAction() is Qt.DropAction.CopyAction
    owner.click("Work here")
    assert composer.choices.setup.workspace == str(tmp_path)


def test_an_answer_from_the_records_links_to_them(owner, folder):
    owner.ask(CREATE)
    owner.sees("Done and checked")
    owner.ask("What did you do today?")
    owner.sees("From my records")
    owner.click("Create b.txt")
    owner.sees("Contract")
