"""The form for a new study. It shows only what the chosen study and instrument need."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from psos.app.specialists.imaging import AIMS, NEEDED, TAKES
from psos.app.ui.controls import Choice
from psos.app.ui.dialogs import pick_file, pick_folder
from psos.app.ui.widgets import Button, Label, card, column, field, frame, led_by, row
from psos.core.imaging.protocol import KINDS, ONLY_FOR, SETTINGS, SUFFIXES, USUAL_WIDTHS, Aim

Given = dict[str, str]
ADVICE: dict[Aim, str] = {
    "restore": "The result is saved beside your file. Whatever you leave blank is estimated from it.",
    "compare": "Direct and regularised methods on simulated data, and what each part contributes.",
    "simulate": "What the instrument would record. With a picture of yours, it is saved beside it.",
    "fit": "Finds the prior and the weight that recover simulated scenes best.",
    "design": "Simulates each pattern of angles, frequencies or holes, and names the best.",
    "calibrate": "Finds a blur's width, a rotation centre or a dispersion. With no files, it is simulated.",
    "diagnose": "Tests whether the instrument below explains a measurement. With no files, it is simulated.",
    "leakage": "Finds test pictures that are in the training set too: copied, resized, flipped or cropped.",
    "check": "Tests that the instrument's adjoint and gradient are exact.",
}
NUMBERS = {
    "width": "Sigma, radius or length, px",
    "direction": "Direction of motion, °",
    "angles": "Angles",
    "arc": "Arc, °",
    "share": "Share sampled, 0 to 1",
    "bands": "Bands",
    "dispersion": "Pixels a band",
    "noise": "Simulated noise, 0 to 0.5",
    "seed": "Seed",
}
FILES = {
    "file": "Your file",
    "target": "True picture of the target",
    "optics": "PSF, angles or mask",
    "train": "Training folder",
    "test": "Test folder",
}
PICTURES = f"Pictures and arrays ({' '.join(f'*{s} *{s.upper()}' for s in SUFFIXES)})"
COLUMNS = 3


class StudyForm(QWidget):
    def __init__(self, start: Callable[[Aim, Given], object]) -> None:
        super().__init__()
        self._aim, self._advice = (
            Choice("Study", {str(aim): words for aim, words in AIMS.items()}),
            Label(kind="muted"),
        )
        kinds = {str(kind): words.capitalize() for kind, words in KINDS.items()} | {
            "spectral": "Hyperspectral"
        }
        shapes = {
            "": "Not known",
            "gaussian": "Gaussian",
            "disc": "Out of focus",
            "motion": "Motion",
            "box": "Box",
        }
        self._inputs: dict[str, Choice | QLineEdit] = {
            "kind": Choice("Instrument", kinds),
            "spread": Choice("Shape of the blur", shapes),
            **{name: field(words) for name, words in (NUMBERS | FILES).items()},
        }
        self._parts = {name: self._part(name, widget) for name, widget in self._inputs.items()}
        self._grid = QGridLayout()
        self._grid.setSpacing(12)
        for at in range(COLUMNS):
            self._grid.setColumnStretch(at, 1)
        files = column(*(self._parts[name] for name in FILES))
        go = Button("Start", lambda: start(self.aim, self.given()), "primary")
        self.setLayout(column(card("New study", self._aim, self._advice, files, self._grid, row(go, None))))
        for choice in (self._aim, self._inputs["kind"], self._inputs["spread"]):
            assert isinstance(choice, Choice)
            choice.currentIndexChanged.connect(self._arrange)
        self._arrange()

    @property
    def aim(self) -> Aim:
        return next(aim for aim in AIMS if aim == self._aim.value())

    def given(self) -> Given:
        typed = {name: self._value(name) for name in self._wanted()}
        return {name: text.replace(",", ".") if name in NUMBERS else text for name, text in typed.items()}

    def _value(self, name: str) -> str:
        widget = self._inputs[name]
        return widget.value() if isinstance(widget, Choice) else widget.text().strip()

    def _wanted(self) -> list[str]:
        unwanted = {name for kind, own in ONLY_FOR.items() if kind != self._value("kind") for name in own}
        unwanted |= {"direction"} if self._value("spread") != "motion" else set()
        unwanted |= {"target", "share"} if self.aim == "restore" else set()
        return [name for name in self._inputs if name in TAKES[self.aim] and name not in unwanted]

    def _part(self, name: str, widget: Choice | QLineEdit) -> QWidget:
        words = widget.accessibleName()
        if name not in FILES or isinstance(widget, Choice):
            return frame(column(Label(words, "small"), widget, spacing=4))

        def chosen(path: Path) -> None:
            widget.setText(str(path))

        def choose() -> None:
            if name in NEEDED["leakage"]:
                pick_folder(self, words, chosen)
            else:
                pick_file(self, words, chosen, PICTURES)

        browse = Button("Choose…", choose, name=f"Choose: {words}")
        return frame(column(Label(words, "small"), led_by(widget, browse), spacing=4))

    def _arrange(self) -> None:
        wanted, aim = self._wanted(), self.aim
        self._advice.say(ADVICE[aim])
        for name, part in self._parts.items():
            self._grid.removeWidget(part)
            if part.parent():
                part.hide()
            if isinstance(widget := self._inputs[name], QLineEdit):
                widget.setPlaceholderText(_hint(name, aim, self._value("spread")))
        for at, name in enumerate(name for name in wanted if name not in FILES):
            self._grid.addWidget(self._parts[name], *divmod(at, COLUMNS))
        for name in wanted:
            self._parts[name].show()


def _hint(name: str, aim: Aim, spread: str) -> str:
    """What a blank stands for."""
    if name in FILES:
        return "" if name in NEEDED.get(aim, {}) else "Optional"
    if aim == "restore" and name not in ("seed", "dispersion"):
        return "From the file"
    return f"{USUAL_WIDTHS.get(spread, 2) if name == 'width' else SETTINGS[name].default:g}"
