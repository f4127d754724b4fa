import sys

import pytest
from PySide6.QtWidgets import QCheckBox

from psos.app.desktop import entries

NAME = "Show in the application menu"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")
def test_the_box_shows_an_entry_that_a_command_made_and_removes_and_adds_it(owner, places):
    entries.install(places)
    owner.open_settings("General")
    box = owner.find(QCheckBox, NAME)
    owner.wait(box.isChecked)
    for wanted in (False, True):
        box.click()
        owner.wait(lambda wanted=wanted: box.isChecked() is wanted)
        assert (entries.is_installed(), entries.menu_icon().exists()) == (wanted, wanted)
