"""The Goals tab."""

from PySide6.QtWidgets import QWidget

from psos.app.ui.desk import Desk


class GoalsTab(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
