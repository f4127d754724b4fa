"""Light and dark colours, chosen by the system's setting."""

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from psos import resources

SHEETS = ("style.qss", "pages.qss")


@dataclass(frozen=True)
class Colours:
    page: str
    side: str
    card: str
    hover: str
    line: str
    text: str
    muted: str
    faint: str
    accent: str
    fill: str
    tint: str
    good: str
    good_tint: str
    wary: str
    wary_tint: str
    danger: str
    marker: str
    code_style: str  # of Pygments


LIGHT = Colours(
    page="#fafafc", side="#f1f2f6", card="#ffffff", hover="#e9ebf1", line="#dfe1e9",
    text="#1c1f2a", muted="#5f6577", faint="#a9aebd", accent="#3d5bd9", fill="#3d5bd9", tint="#e4e9fc",
    good="#17663c", good_tint="#dcf3e5", wary="#7d5200", wary_tint="#fcf0d3", danger="#b9281e",
    marker="#ffe58a", code_style="friendly",
)  # fmt: skip
DARK = Colours(
    page="#191b22", side="#14161c", card="#21242d", hover="#2b2f3a", line="#323644",
    text="#e6e8ee", muted="#9ba1b3", faint="#5a6073", accent="#8fa4ff", fill="#4a67e3", tint="#2a3358",
    good="#7fd9a4", good_tint="#1c3a2a", wary="#f0c868", wary_tint="#3c3217", danger="#ff8b80",
    marker="#66551a", code_style="github-dark",
)  # fmt: skip


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.page) else LIGHT


def logo() -> QIcon:
    return QIcon(str(resources.FOLDER / "icon.svg"))


def follow_system(application: QApplication) -> None:
    application.setStyle("Fusion")
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10.5))
    application.setFont(font)
    application.setWindowIcon(logo())
    hints = application.styleHints()
    hints.colorSchemeChanged.connect(lambda scheme: apply(application, scheme))
    apply(application, hints.colorScheme())


def apply(application: QApplication, scheme: Qt.ColorScheme) -> None:
    chosen, role = DARK if scheme is Qt.ColorScheme.Dark else LIGHT, QPalette.ColorRole
    palette = QPalette(QColor(chosen.card), QColor(chosen.page))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), chosen.text),
        ((role.Base,), chosen.card),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent), chosen.fill),
        ((role.HighlightedText,), "white"),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(chosen.faint))
    application.setPalette(palette)
    sheet = Template("".join((resources.FOLDER / name).read_text(encoding="utf-8") for name in SHEETS))
    application.setStyleSheet(sheet.substitute(asdict(chosen), folder=resources.FOLDER.as_posix()))
