import sys

import pytest
from PySide6.QtWidgets import QCheckBox

from psos.app import desktop_entry

NAME = "Show in the application menu"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")
def test_the_box_shows_an_entry_that_a_command_made_and_removes_and_adds_it(owner, places):
    desktop_entry.install(places)
    owner.open_settings("General")
    box = owner.find(QCheckBox, NAME)
    owner.wait(box.isChecked)
    for wanted in (False, True):
        box.click()
        owner.wait(lambda wanted=wanted: box.isChecked() is wanted)
        assert (desktop_entry.is_installed(), desktop_entry.menu_icon().exists()) == (wanted, wanted)
