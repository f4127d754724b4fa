"""A request as the parser sees it: clauses and words, each with its features."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.request import STAND_IN
from psos.text.terms import terms

TOKEN = re.compile(rf"{STAND_IN.pattern}|[-=]+>|\*?\.\w+|[\w*]+(?:['./*:,-]?[\w*]+)*/?|\S")
SHORT_FORMS = ("Dr", "Mr", "Ms", "Mrs", "St", "vs", r"e\.g", "incl")
STOP = "".join(rf"(?<!\b{form})" for form in SHORT_FORMS) + r"(?<!^\d)(?<!\s\d)[.!?;]+\s+"
JOINT = re.compile(
    rf"(?i){STOP}|\s*\n\s*|[,:]\s+|\s+[-–—]+\s+|\s+(?=\(?\d[.)]\s+\D)|(?<=\d)[.?!]\s+(?=(?-i:[A-Z]))"
    r"|(?<!\band)(?<!\bbut)(?<!\bonly)\s+(?=(?:and|but|so|then|plus|after|afterwards|before|once|&)\s)"
    r"|\s+\+\s+(?!file\d|new\d|\"text)(?=[a-z]+\s)"  # "fix it + run the tests"
    r"|\s+(?=(?:while|whilst) \w+ing |keeping the |\((?:back|cop|but|keep|then))"
    r"|(?:(?<=\d\.[a-z]{2})|(?<=\d\.[a-z]{3})|(?<=\d\.[a-z]{4}))"
    r"[\s/]+(?=(?:rename|move|delete|copy) (?:it|to)\b)"
    r"|\s+(?=(?:that|which|in which) (?:replac|chang|swap|turn|switch)\w+ )"
)
SORTS = {
    "table": ".csv .tsv .xlsx",
    "text": ".txt .md",
    "document": ".docx .pdf .html",
    "code": ".py .js .sh",
}


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    text: str


def clauses(text: str) -> list[Span]:
    """Cut finely. The parser joins again what belongs together."""
    cuts = [0, *(joint.end() for joint in JOINT.finditer(text)), len(text)]
    return [
        Span(start, end, text[start:end].strip()) for start, end in pairwise(cuts) if text[start:end].strip()
    ]


def tokens(text: str) -> list[Span]:
    return [Span(*found.span(), found[0]) for found in TOKEN.finditer(text)]


class Features:
    def __init__(self, lexicon: Lexicon, cues: Mapping[str, re.Pattern[str]]) -> None:
        self._lexicon, self._cues, self._words = lexicon, cues, dict[str, tuple[str, ...]]()

    def of_clauses(self, parts: Sequence[Span]) -> list[list[str]]:
        own = [self._of_clause(part.text) for part in parts]
        gist = [[f for f in features if f.startswith(("cue ", "is "))] for features in own]
        return [
            [
                *features,
                f"place {min(at, 2)} {min(len(parts) - 1 - at, 2)}",
                *(f"before {f}" for f in (*gist[at - 1], f"end {parts[at - 1].text[-1]}") if at),
                *(f"earlier {f}" for earlier in gist[:at] for f in earlier),
                *(f"later {f}" for later in gist[at + 1 :] for f in later),
                *(f"again {f}" for f in gist[at] if any(f in earlier for earlier in gist[:at])),
            ]
            for at, features in enumerate(own)
        ]

    def of_tokens(self, parts: Sequence[Span], tool: str) -> list[list[str]]:
        edge = ("edge", "edge")
        words = [edge, edge, edge, *(self._word(part.text) for part in parts), edge, edge]
        shapes, found = [word[1] for word in words], []
        for at in range(3, len(words) - 2):
            far, second, first, own, following, last = (word[0] for word in words[at - 3 : at + 3])
            shape = words[at][1]
            plain = [
                "any",
                *(f"is {name}" for name in words[at]),
                *(f"after {name}" for name in words[at - 1]),
                *(f"before {name}" for name in words[at + 1]),
                f"-2 {second}",
                f"-3 {far}",
                f"+2 {last}",
                f"after {second} {first}",
                f"before {following} {last}",
                f"pair {first} {own}",
                f"pair {own} + {following}",
                f"between {first} {shape} {following}",
                f"shaped after {first} {shape}",
                f"shaped before {shape} {following}",
                f"others {min(2, shapes[:at].count(shape))} {min(2, shapes[at + 1 :].count(shape))} {shape}",
            ]
            found.append([*plain, *(f"{tool} {feature}" for feature in plain)])
        return found

    def _of_clause(self, text: str) -> list[str]:
        bare = self._lexicon.bare(text) or text
        words = [self._word(token.text) for token in tokens(bare)]
        plain = ["start", *(word[0] for word in words if word[1] != "mark" or word[0] in "=<>"), "end"]
        return [
            f"opens {' '.join(text.lower().split()[:1])}",
            f"length {min(len(words), 12) // 3}",
            f"verb {bool(self._lexicon.verb(text))} {text[-1] == '?'} {bare != text}",
            *(f"has {name}" for word in words for name in word),
            *(f"is {word[2]}" for word in words if word[1] in ("file", "new", "quote")),
            *(f"{first} {second}" for first, second in pairwise(plain)),
            *(f"{first} _ {third}" for first, third in zip(plain, plain[2:], strict=False)),
            *(f"led {plain[1]} {word[2]}" for word in words if word[1] in ("file", "new", "quote")),
            *(f"cue {name}" for name, cue in self._cues.items() if cue.search(bare.lower())),
        ]

    def _word(self, token: str) -> tuple[str, ...]:
        """Its stem, its shape, and any other classes that it belongs to."""
        if token not in self._words:
            self._words[token] = self._classes(token)
        return self._words[token]

    def _classes(self, token: str) -> tuple[str, ...]:
        if named := re.fullmatch(r"(file|new)\d+(\.\w+)", token):
            sort = next((name for name, suffixes in SORTS.items() if named[2] in suffixes.split()), "other")
            return f"<{named[1]}>", named[1], f"{named[1]} {sort}", f"{named[1]}{named[2]}"
        if STAND_IN.fullmatch(token):
            return (f"<{token[:4]}>", "quote", "quote") if token[0] == '"' else (f"<{token[:4]}>", "address")
        if token[0] in "*." and token[1:].strip("."):
            return "<extension>", "pattern"
        if token[0].isdigit():
            return "<number>", "number"
        if not token[0].isalpha():
            return "->" if token.endswith(">") and len(token) > 1 else token, "mark"
        stem, lexicon = " ".join(terms(token)), self._lexicon
        shape = "small" if stem in lexicon.language.function else "capital" if token[0].isupper() else "word"
        classes = {
            "a kind": lexicon.suffixes(stem) or stem in lexicon.extensions,
            "a verb": token.lower() in lexicon.verbs,
            "a month": stem in lexicon.months,
        }
        return stem, shape, f"{stem[:4]}…", *(name for name, holds in classes.items() if holds)
