from PySide6.QtWidgets import QTableWidget
from sqlmodel import update

from psos.app.tasks import Brief
from psos.core.links import Link
from psos.progress import Watch
from psos.vault.rows import AuditRow


def test_a_task_is_found_with_its_contract_claims_and_rules(owner, folder):
    tasks = owner.window.host.tasks
    task = tasks.start('Create b.txt that says "hi"', Brief(str(folder)), Watch())
    tasks.start("Book a flight to Rome", Brief(str(folder)), Watch())
    owner.click("Activity")
    owner.sees("I have no tool")
    listed = owner.workspace.activity.tasks.list
    owner.type("Search tasks", "B.TXT")
    owner.wait(lambda: listed.count() == 1)
    listed.setCurrentRow(0)
    owner.sees(tasks.acts(task.id)[-1].why)
    for text in (*task.contract.deliverables, *task.contract.checks, "Steps: 1 of", "Observed"):
        assert text in owner.screen()


def test_deleting_is_confirmed_and_the_chat_says_so(owner, folder):
    owner.ask('Create b.txt that says "hi"')
    owner.sees("Done and checked")
    owner.click("Details")
    owner.click("Delete this task")
    owner.sees("can no longer be undone")
    owner.click("Delete")
    owner.sees("No tasks yet")
    owner.click("Chat")
    owner.sees("This task has been deleted.")
    assert (folder / "b.txt").exists()


def test_the_log_reads_as_words_and_verify_finds_an_edit(owner):
    owner.workspace.desk.link_wanted.emit(Link(kind="audit", id=""))
    table = owner.find(QTableWidget, "Audit log")
    owner.wait(table.rowCount)
    assert [table.item(table.rowCount() - 1, place).text() for place in (1, 2)] == ["You", "Opened the vault"]
    owner.click("Verify")
    owner.sees("The log is whole")
    with owner.window.host.vault.system.writing() as session:
        session.exec(update(AuditRow).where(AuditRow.number == 1).values(seal="0"))
    owner.click("Verify")
    owner.sees("Record 1 is changed or missing.")
