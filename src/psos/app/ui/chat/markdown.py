"""Shows a model's Markdown. HTML, images and links stay as the text that was written: nothing is fetched."""

import re
from dataclasses import dataclass
from html import escape
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from psos.app.ui import theme
from psos.app.ui.chat import colouring
from psos.app.ui.widgets import Button, Label, column, row

PARSER = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable(["table", "strikethrough"])
    .disable(["image", "link", "autolink", "reference"])
)
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
STYLE = "<style>td, th { padding: 3px 12px 3px 0; text-align: left } h1, h2, h3 { font-size: large }</style>"


@dataclass(frozen=True)
class Block:
    html: str
    code: str | None = None
    language: str = ""


def blocks(markdown: str) -> list[Block]:
    return _blocks(PARSER.parse(markdown))


def _blocks(parsed: list[Token], coloured: bool = True) -> list[Block]:
    found = []
    for is_code, tokens in groupby(parsed, lambda token: token.type == "fence" and not token.level):
        if is_code:
            found += [_code(t.content, t.info.strip().partition(" ")[0], coloured) for t in tokens]
        else:
            found.append(Block(STYLE + PARSER.renderer.render(list(tokens), PARSER.options, {}).strip()))
    return found


def _code(code: str, language: str, coloured: bool) -> Block:
    html = colouring.coloured(code, language, theme.colours().code_style) if coloured else escape(code)
    return Block(f'<pre style="white-space: pre-wrap">{html.rstrip()}</pre>', code, language)


@dataclass(frozen=True)
class Draft:
    """A reply that is being written. Only what follows its finished paragraphs is read again."""

    finished: str = ""
    done: tuple[Block, ...] = ()
    rest: tuple[Block, ...] = ()

    def grown(self, markdown: str) -> "Draft":
        if not markdown.startswith(self.finished):
            return Draft().grown(markdown)
        parsed = PARSER.parse(new := markdown[len(self.finished) :])
        starts = [(at, token.map[0]) for at, token in enumerate(parsed) if token.map and not token.level]
        lines = LINE.findall(new)
        # Half a line may yet turn out to belong to what is above it, as "2" becomes "2."
        at, line = max([(0, 0), *(start for start in starts if start[1] < len(lines))])
        return Draft(
            self.finished + "".join(lines[:line]),
            (*self.done, *_blocks(parsed[:at])),
            tuple(_blocks(parsed[at:], coloured=False)),
        )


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
        self._layout, self._draft = column(spacing=12), Draft()
        self.setLayout(self._layout)
        self.hide()

    def say(self, markdown: str, is_draft: bool = False) -> None:
        """Keeps the views that still fit, since this is called again and again as a reply grows."""
        self._draft = self._draft.grown(markdown) if is_draft else Draft()
        wanted, kept = [*self._draft.done, *self._draft.rest] if is_draft else blocks(markdown), 0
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
