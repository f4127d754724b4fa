"""Rewrites, shortens or translates a text piece by piece. A piece that fails its check keeps its words."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from psos.agents.answering.inquiry import Inquiry
from psos.agents.writing import faults
from psos.agents.writing.marks import cited_in, unmarked
from psos.agents.writing.pieces import Piece, pieces
from psos.core.door import Door, Value
from psos.core.inference.jobs import Reply
from psos.core.sources import Labelled
from psos.errors import PsosError

MOST_CHARS, MOST_PIECES = 12_000, 300
PIECE_CHARS = 320
MOST_MANNER_CHARS = 200
USUAL_MANNER = "clearer and correct"
LANGUAGE = re.compile(r"[^\W\d_][\w ()'-]{1,39}")
FEW_WORDS = 5  # a greeting, a heading or a name, which is not worth shortening
AKIN = 0.45  # the cosine under which a reply is about something else
QUOTES = '"“”'

Show = Callable[[str], None]  # is given the text so far


@dataclass(frozen=True)
class Revision:
    text: str
    warnings: tuple[str, ...] = ()  # one for each piece that kept its words
    revised: int = 0  # how many pieces did not


def unseen(text: str) -> None:
    """For a caller that shows nothing while the model writes."""


def rewrite(door: Door, text: Labelled, manner: str = "", show: Show = unseen) -> Revision:
    manner = " ".join(manner.split()) or USUAL_MANNER
    if len(manner) > MOST_MANNER_CHARS:
        raise PsosError(f"Say how to rewrite it in up to {MOST_MANNER_CHARS} characters.")
    language = Inquiry(door).settings.language

    def fault(piece: Piece, after: str) -> str:
        return faults.of_rewriting(piece.words, after, language, manner) or _strayed(door, text, piece, after)

    work = _Work(door, text, "rewrite", "Rewriting", {"manner": manner}, fault)
    return work.through([p for p in _cut(text, PIECE_CHARS) if not _is_label(p)], show)


def shorten(door: Door, text: Labelled, show: Show = unseen) -> Revision:
    language = Inquiry(door).settings.language

    def fault(piece: Piece, after: str) -> str:
        return faults.of_shortening(piece.words, after, language) or _strayed(door, text, piece, after)

    work = _Work(door, text, "shorten", "Shortening", {}, fault)
    return work.through([p for p in _cut(text, PIECE_CHARS) if len(p.words.split()) > FEW_WORDS], show)


def translate(door: Door, text: Labelled, language: str, show: Show = unseen) -> Revision:
    if not LANGUAGE.fullmatch(language := " ".join(language.split())):
        raise PsosError("Name the language to translate into, such as German.")
    values = {"language": language[0].upper() + language[1:]}

    def fault(piece: Piece, after: str) -> str:
        return faults.of_translation(piece.words, after)

    work = _Work(door, text, "translate", "Translating", values, fault)
    return work.through(_cut(text, 0), show)


@dataclass(frozen=True)
class _Work:
    door: Door
    text: Labelled
    program: str
    stage: str
    values: dict[str, str]
    fault: Callable[[Piece, str], str]

    def through(self, chosen: list[Piece], show: Show) -> Revision:
        whole, written, reached = self.door.use(self.text), "", 0
        warnings: list[str] = []

        def stream(partial: Reply) -> None:
            show(written + partial.text.strip())

        for piece in chosen:
            self.door.watch.report(self.stage, piece.start, len(whole))
            written += whole[reached : piece.start]
            said, fault = self._attempt(piece, stream)
            if fault:
                opening = textwrap.shorten(piece.words, 50, placeholder="…").strip("…") or piece.words[:50]
                warnings.append(f"Kept “{opening}{'…' * (opening != piece.words)}”: {fault}.")
            written += whole[piece.start : piece.end] if fault else said + piece.marks
            reached = piece.end
            show(written)
        return Revision(written + whole[reached:], tuple(warnings), len(chosen) - len(warnings))

    def _attempt(self, piece: Piece, stream: Callable[[Reply], None]) -> tuple[str, str]:
        values: dict[str, Value] = {**self.values, "text": Labelled(piece.words, self.text.documents)}
        reply = self.door.generate(self.program, values, stream)
        said = " ".join(unmarked(reply.text).split())
        if said[:1] in QUOTES and said[-1:] in QUOTES and piece.words[0] not in QUOTES:
            said = said[1:-1]
        return said, "the model ran out of room" if reply.cut else self.fault(piece, said)


def _cut(text: Labelled, most_chars: int) -> list[Piece]:
    if len(text.text) > MOST_CHARS or len(found := pieces(text.text, most_chars)) > MOST_PIECES:
        raise PsosError(
            f"That is over {MOST_CHARS:,} characters or {MOST_PIECES} sentences. Take a part at a time."
        )
    if not found:
        raise PsosError("There are no words to work on.")
    return found


def _is_label(piece: Piece) -> bool:
    """A greeting, a signature or a heading. Given one alone, the model writes a letter around it."""
    said = piece.words.split()
    return len(said) < FEW_WORDS - 1 and said[-1][-1] not in ".!?。" and len(piece.words) < 40


def _strayed(door: Door, text: Labelled, piece: Piece, after: str) -> str:
    """Catches a model that answered or obeyed the text. A cited piece must follow from its old words."""
    one, other = door.embed([piece.words, after])
    if float(one @ other) < AKIN:
        return "the model changed the meaning"
    settings = Inquiry(door).settings
    if not cited_in(piece.marks) or settings.language.content(piece.words) == settings.language.content(
        after
    ):
        return ""
    values: dict[str, Value] = {"text": Labelled(piece.words, text.documents), "claim": after}
    sure = door.choose("verify", values, ("Yes", "No")).probabilities["Yes"] >= settings.checking.model_sure
    return "" if sure else "the new words may not say what its source says"
