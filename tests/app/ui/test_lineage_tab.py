from PySide6.QtWidgets import QCheckBox

from psos.app.ui.agents.lineage_file import LineageFile
from psos.core.links import Link
from tests.makers import Maker, tuned


def test_a_file_is_taken_in_only_once_its_fingerprint_is_confirmed(owner, tmp_path):
    ada, desk = Maker(), owner.workspace.desk
    desk.link_wanted.emit(Link(kind="lineage", id="daily"))
    owner.click("Import a file")
    owner.visible(LineageFile)[0].load(ada.write(tmp_path / "ada.lineage", tuned(0.4)))
    owner.sees(ada.key)
    owner.click("Import")
    owner.sees("Confirm its fingerprint first")
    owner.click("The fingerprint is the same", QCheckBox)
    owner.click("Import")
    owner.sees("Its maker claims: 1000 of 1,000 cases right")
    owner.sees("Not tested here yet.")
    owner.click("Stop trusting")
    owner.sees("you no longer trust it")
