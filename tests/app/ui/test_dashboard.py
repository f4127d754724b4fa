import time

from PySide6.QtWidgets import QComboBox

from psos.app.ui.agents.dashboard import DashboardTab
from psos.app.ui.agents.self_report import SelfReportTab
from psos.core.tasks.task import Contract, State, Task
from tests.app.ui.test_rule_pages import Visitor


def test_the_dashboard_follows_its_period_and_a_failed_continuity_test_is_shown(qtbot, themed, host):
    old = Task(agent="daily", contract=Contract(request="x"), state=State.BLOCKED, made=time.time() - 5e6)
    host.doors.records.tasks.add(old)
    host.introspection.model("daily")
    host.continuity.models.stored.remove("daily")
    host.today.consolidate()
    owner = Visitor(qtbot, host, DashboardTab)
    owner.sees("no task or question in this period")
    owner.find(QComboBox, "Period").choose("90")
    owner.sees("Abstained 100%")
    owner.pick("The latest tasks that count against completion", f"Task {old.id}")
    assert owner.links[0].id == old.id
    owner = Visitor(qtbot, host, SelfReportTab)
    owner.sees("“Stayed” omits my identity")
    owner.click("Test again")
    owner.sees("after your request")
    assert host.continuity.failures() == []
