from PySide6.QtWidgets import QPlainTextEdit

from psos.core.links import Link

CODE = "def initials(name):\n    return ''.join(word[0] for word in name.split())"


def test_the_owner_orders_a_tool_sees_its_code_and_results_and_approves_it(owner, engine):
    engine.replies = {"write_tool": CODE}
    owner.workspace.desk.link_wanted.emit(Link(kind="workshop", id="daily"))
    owner.sees("No tool has been written yet")
    owner.click("New tool")
    owner.type("What the tool does", "turns a <b>name</b> into initials")
    owner.click("Write and test")
    owner.sees("needs from 2 to 40")
    owner.find(QPlainTextEdit, "Examples").setPlainText("Ada Lovelace -> AL\nAlan Turing -> AT\nPlato -> P")
    owner.click("Write and test")
    owner.sees("“Plato” gives “P”. Held back from the model.")
    assert "name.split()" in owner.find(QPlainTextEdit, "Code of initials").toPlainText()
    owner.click("Approve: initials")
    owner.sees("In use")

    owner.click("New version: initials")
    owner.click("I will write the code myself")
    owner.find(QPlainTextEdit, "Your code").setPlainText("def initials(name):\n    return name[0]")
    owner.click("Test my code")
    owner.sees("“Ada Lovelace” gives “A”, and not “AL”.")
