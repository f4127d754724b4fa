from contextlib import closing

from PySide6.QtWidgets import QPlainTextEdit

from psos.app.ui.agents.servers import ServersTab
from tests.app.ui.test_rule_pages import Visitor
from tests.servers import ECHO, Remote


def test_the_owner_adds_a_server_gives_a_tool_and_pins_its_change(qtbot, themed, host):
    owner = Visitor(qtbot, host, ServersTab)
    with closing(Remote()) as remote:
        owner.click("Add a server")
        owner.type("A short name", "box")
        owner.type("Its command", remote.url)
        owner.click("Add")
        owner.click("Give box.echo_text")
        owner.wait(lambda: owner.page.found and owner.page.found[0][1] == {"echo_text": ("daily",)})
        remote.tools = [ECHO | {"description": "<b>Say more</b>"}]
        owner.click("Check box")
        owner.click("Review: box.echo_text")
    assert "+<b>Say more</b>" in owner.find(QPlainTextEdit, "What the server says").toPlainText()
    owner.click("Pin it")
    owner.sees("<b>Say more</b>")
    assert host.servers.get("box").standing("echo_text") == "pinned"
