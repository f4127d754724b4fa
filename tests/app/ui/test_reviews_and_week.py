from psos.app.learning.growth_wording import today
from psos.core.development.habit import monday_of
from psos.core.links import Link


def test_a_task_is_followed_and_explained_from_its_card_and_a_habit_is_ticked_off(owner, folder):
    host = owner.workspace.desk.host
    owner.ask("Delete a.txt")
    owner.sees("I need your approval")
    owner.click("Explain this task")
    owner.sees("It is waiting for you to approve “Delete a.txt”.")
    (waiting,) = host.tasks.approvals()
    owner.workspace.desk.errands.run(waiting.parent, lambda watch: host.tasks.decide(waiting.id, True, watch))
    owner.sees("The task is done.")
    owner.workspace.desk.link_wanted.emit(Link(kind="review", id=waiting.parent))
    owner.sees("checked against the task's log")
    owner.sees("It deleted a.txt.")

    monday = monday_of(today())
    owner.workspace.desk.link_wanted.emit(Link(kind="week", id=monday.isoformat()))
    owner.click("Add a habit")
    owner.type("What you want to do", "<b>Run</b>")
    owner.click("Save")
    owner.sees("<b>Run</b>")
    owner.click("<b>Run</b>, Mon")
    owner.sees("1 of 3 days")
