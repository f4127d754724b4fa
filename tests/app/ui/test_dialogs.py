from PySide6.QtWidgets import QCompleter, QToolButton, QWidget

from psos.app.ui import theme, widgets
from psos.app.ui.dialogs import pick_file


def test_the_completions_of_a_file_name_have_a_background(themed):
    completer = QCompleter(["a"])
    assert completer.popup().grab().toImage().pixelColor(20, 60).name() == theme.colours().card


def test_a_file_dialogs_arrows_take_the_colour_of_text(qtbot, themed):
    qtbot.addWidget(parent := QWidget())
    pick_file(parent, "Choose", print)
    shown = parent.findChild(QToolButton, "toParentButton").icon()
    assert shown.pixmap(16).toImage() == widgets.icon("arrow-up").pixmap(16).toImage()
