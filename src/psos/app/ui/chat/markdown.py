"""Shows a model's Markdown. HTML, images and links stay as the text that was written: nothing is fetched."""

from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from psos.app.ui import theme
from psos.app.ui.widgets import Button, Label, column, row

PARSER = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "link", "autolink", "reference"])
)
STYLE = "<style>td, th { padding: 3px 12px 3px 0; text-align: left } h1, h2, h3 { font-size: large }</style>"


@dataclass(frozen=True)
class Block:
    html: str
    code: str | None = None
    language: str = ""


def blocks(markdown: str) -> list[Block]:
    found = []
    for is_code, tokens in groupby(
        PARSER.parse(markdown), lambda token: token.type == "fence" and not token.level
    ):
        if is_code:
            found += [_code(token.content, token.info.strip().partition(" ")[0]) for token in tokens]
        else:
            found.append(Block(STYLE + PARSER.renderer.render(list(tokens), PARSER.options, {}).strip()))
    return found


def _code(code: str, language: str) -> Block:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    coloured = highlight(
        code, lexer, HtmlFormatter(noclasses=True, nowrap=True, style=theme.colours().code_style)
    )
    return Block(f'<pre style="white-space: pre-wrap">{coloured.rstrip()}</pre>', code, language)


class _BlockView(QFrame):
    def __init__(self, is_code: bool) -> None:
        super().__init__()
        self.block, self._language = Block("", "" if is_code else None), Label(kind="small")
        self._body = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self._body.setMinimumWidth(1)
        self._body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setProperty("kind", "code" if is_code else "")
        if is_code:
            copy = Button(
                "",
                lambda: QGuiApplication.clipboard().setText(self.block.code or ""),
                "quiet",
                "copy",
                "Copy the code",
            )
            self.setLayout(column(row(self._language, None, copy), self._body, spacing=0, margin=10))
        else:
            self.setLayout(column(self._body))

    def present(self, block: Block) -> None:
        if block != self.block:
            self.block = block
            self._body.setText(block.html)
            if block.code is not None:
                self._language.say(block.language)


class MarkdownView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._views: list[_BlockView] = []
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def say(self, markdown: str) -> None:
        """Keeps the views that still fit, since this is called for each word of a reply."""
        wanted, kept = blocks(markdown), 0
        while kept < min(len(wanted), len(self._views)) and (wanted[kept].code is None) == (
            self._views[kept].block.code is None
        ):
            kept += 1
        for view in self._views[kept:]:
            view.hide()
            view.deleteLater()
        self._views[kept:] = [_BlockView(block.code is not None) for block in wanted[kept:]]
        for view in self._views[kept:]:
            self._layout.addWidget(view)
        for view, block in zip(self._views, wanted, strict=True):
            view.present(block)
        self.setVisible(bool(wanted))
