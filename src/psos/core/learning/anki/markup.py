"""From a card's HTML to the text and pictures that a person sees, and back."""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

MOST_CHARS = 200_000  # of one side's HTML
SOUND = re.compile(r"\[sound:([^\]\[]{1,255})\]")
_UNSEEN = {"script", "style", "template", "noscript", "button", "svg", "title", "audio", "video", "rp"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = {"div", "p", "li", "tr", "pre", "hr", "blockquote", "table", "ul", "ol", "dt", "dd", "center"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_EDGE = "\0"  # of a block. Several in a row make one line end.
_AROUND = {"li": (f"{_EDGE}• ", _EDGE), "td": ("", " "), "th": ("", " "), "rt": ("(", ")"), "br": ("\n", "")}
_SMALL = {
    "sup": (str.maketrans("0123456789+-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"), "^"),
    "sub": (str.maketrans("0123456789+-n", "₀₁₂₃₄₅₆₇₈₉₊₋ₙ"), "_"),
}
# Anki would take these for a cloze, a sound or LaTeX.
_MEANINGFUL = re.compile(r"[{}]|\[(?=sound:|/?latex\]|/?\$|anki:)|:(?=:)|\\(?=[(\[])", re.IGNORECASE)


@dataclass(frozen=True)
class Shown:
    text: str
    images: tuple[str, ...] = ()  # as their `src` has them


def shown(markup: str) -> Shown:
    markup = SOUND.sub(r" (sound: \1) ", markup[:MOST_CHARS])
    if "<" not in markup:
        return Shown(_tidy(_flowed(html.unescape(markup))))
    body, images = LexborHTMLParser(f"<body>{markup}").body, list[str]()
    return Shown(_tidy("".join(_pieces(body, images))) if body else "", tuple(dict.fromkeys(images)))


def _pieces(body: LexborNode, images: list[str]) -> Iterator[str]:
    waiting: list[tuple[LexborNode | str, bool]] = [(body, False)]
    while waiting:
        node, verbatim = waiting.pop()
        if isinstance(node, str):
            yield node
        elif (tag := node.tag or "") == "-text":
            text = node.text_content or ""
            yield text.replace(" ", "\xa0").expandtabs(4).replace(" ", "\xa0") if verbatim else _flowed(text)
        elif not node.is_element_node or _is_hidden(node):
            continue
        elif tag == "img":
            images += filter(None, [node.attrs.sget("src")])
        elif tag in _SMALL:
            yield _small(node.text(), *_SMALL[tag])
        else:
            before, after = _AROUND.get(tag, (_EDGE, _EDGE) if tag in _BLOCKS else ("", ""))
            yield before
            inside: list[LexborNode | str] = [*node.iter(include_text=True), after]
            waiting += ((one, verbatim or tag == "pre") for one in reversed(inside))


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return (
        node.tag in _UNSEEN or "hidden" in attributes or bool(_HIDING.search(attributes.get("style") or ""))
    )


def _small(text: str, letters: dict[int, int], sign: str) -> str:
    if all(ord(letter) in letters for letter in text):
        return text.translate(letters)
    return f"{sign}{text}" if text.isalnum() else f"{sign}({text})"


def _flowed(text: str) -> str:
    return re.sub(r"[ \t\r\n\f\0]+", " ", text)


def _tidy(text: str) -> str:
    text = re.sub(r"\n? ?\0[\0 ]*", "\n", re.sub(" +", " ", text))
    lines = (line.strip(" ").replace("\xa0", " ").rstrip() for line in text.split("\n"))
    return unicodedata.normalize("NFC", re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip())


def marked_up(text: str) -> str:
    """HTML that Anki shows as just this text."""
    safe = html.escape(re.sub(r"[\0-\x08\x0b-\x1f]", "", text.expandtabs(4)), quote=False)
    safe = _MEANINGFUL.sub(lambda found: f"&#{ord(found[0])};", safe)
    return re.sub(r"(?m)^ | (?= )|(?<= ) ", "&nbsp;", safe).replace("\n", "<br>")


def picture(name: str) -> str:
    return f'<img src="{html.escape(name)}">'
