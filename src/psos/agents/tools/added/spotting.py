"""Finds the arguments that a request states plainly. Each is a run of the request's own words."""

import re
from collections.abc import Sequence
from contextlib import suppress

from psos.agents.learning.marking.numerals import NUMBER_WORDS
from psos.agents.tasks.request import QUOTED
from psos.agents.tools.added.values import as_typed, from_json, spaced
from psos.core.servers.schema import Parameter
from psos.text.terms import terms

_SPELT = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
NUMBER = re.compile(
    r"(?<![\w./:-])-?(?:\d{1,3}(?:,\d{3})+(?!,?\d)|\d+|(?=\.\d))(?:\.\d+)?(?:e-?\d+)?(?![\d/:-]?\d|\.\d|[a-z]{4})"
    rf"|\b(?:minus )?{_SPELT}(?:(?:[- ]|(?<=hundred) and ){_SPELT})*",
    re.IGNORECASE,
)
JUST_A_WORD = re.compile("[a-z]{1,2}")  # more often than "in" means inches
GAP = "\0"  # stands for each character that has been used
BRACKETED = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\{(?:[^{}]|\{[^{}]*\})*\}"
NEGATION = r"(?:(?:no|not|non|without|don['’]?t)[ -](?:\w+ )??)?"


class Spotting:
    def __init__(self, wanted: Sequence[Parameter], text: str) -> None:
        self.found: dict[str, str] = {}
        self._wanted, self._rest = wanted, text
        self.is_explicit = self._as_json() or self._as_pairs()
        self._quotation()
        self._choices_and_switches()
        self._numbers()

    @property
    def open(self) -> list[Parameter]:
        return [parameter for parameter in self._wanted if parameter.name not in self.found]

    @property
    def stretches(self) -> list[str]:
        """Of the request, that no argument has taken."""
        return [stretch for stretch in self._rest.split(GAP) if re.search(r"[^\s,;.]", stretch)]

    @property
    def numbers(self) -> list[re.Match[str]]:
        return list(NUMBER.finditer(self._unquoted))

    @property
    def _unquoted(self) -> str:
        return QUOTED.sub(lambda found: GAP * len(found[0]), self._rest)

    def _take(self, parameter: Parameter, start: int, end: int, used_from: int | None = None) -> None:
        self.found[parameter.name] = self._rest[start:end]
        start = start if used_from is None else used_from
        self._rest = self._rest[:start] + GAP * (end - start) + self._rest[end:]

    def _as_json(self) -> bool:
        with suppress(ValueError):
            start, end = self._rest.index("{"), self._rest.rindex("}") + 1
            given = from_json(self._rest[start:end])
            if isinstance(given, dict) and any(parameter.name in given for parameter in self._wanted):
                self.found, self._rest = {name: as_typed(value) for name, value in given.items()}, ""
        return bool(self.found)

    def _as_pairs(self) -> bool:
        """`city=New York days=3`, or `city: Oslo, days: 3`."""
        spellings = {
            p: rf"(?<![\w?&/-])(?:{re.escape(p.name)}|{re.escape(spaced(p.name))})" for p in self.open
        }
        another = rf"[,;]?\s+(?:and\s+)?(?:{'|'.join(spellings.values())})\s*[=:]"
        for parameter, name in spellings.items():
            if not (label := re.search(rf"(?i){name}\s*(?:=|:(?=\s))\s*", self._unquoted)):
                continue
            is_one_word = parameter.kind in ("integer", "number", "boolean") and not parameter.is_list
            plain = r"[^\s\0]+?(?=[,;.]?(?:[\s\0]|$))" if is_one_word else rf"[^\0]+?(?={another}|\0|\s*$)"
            quoted = "" if parameter.is_list else f"{QUOTED.pattern}|"
            value = re.compile(f"{quoted}{BRACKETED}|{plain}", re.IGNORECASE | re.DOTALL)
            if found := value.match(self._rest, label.end()):
                length = len(re.sub(r"(?:[,;]|\s+and)?\s*$", "", found[0]))
                self._take(parameter, found.start(), found.start() + length, label.start())
        return bool(self.found)

    def _quotation(self) -> None:
        texts = [p for p in self.open if p.kind in ("string", "") and not (p.choices or p.is_list)]
        needed, quoted = [p for p in texts if p.required] or texts, list(QUOTED.finditer(self._rest))
        if len(needed) == len(quoted) == 1:
            self._take(needed[0], *quoted[0].span())

    def _choices_and_switches(self) -> None:
        """A choice is the schema's word, so it counts only where the owner has said it too."""
        offered = [str(choice) for parameter in self.open for choice in parameter.choices]
        for parameter in self.open:
            if parameter.kind == "boolean" and not parameter.is_list:
                name = re.escape(re.sub(r"^(is|use|include|show|with) ", "", spaced(parameter.name)))
                said = list(re.finditer(rf"(?i)\b{NEGATION}{name}(?:ly)?\b", self._unquoted))
            else:
                own = [str(c) for c in parameter.choices if offered.count(str(c)) == 1]
                said = [found for choice in own if (found := self.mention(choice))]
                said = [found for found in said if not JUST_A_WORD.fullmatch(found[0])]
            if len(said) == 1:
                self._take(parameter, *said[0].span())

    def mention(self, choice: str) -> re.Match[str] | None:
        if not (words := spaced(choice).split()):
            return None
        pattern = r"[\s_./-]+".join(map(re.escape, words))
        return re.search(rf"(?i)(?<!\w){pattern}(?:e?s)?(?!\w)", self._unquoted)

    def _numbers(self) -> None:
        while self._number_beside_its_name():
            pass
        numeric, numbers = [p for p in self.open if p.is_number and not p.choices], self.numbers
        needed = [parameter for parameter in numeric if parameter.required]
        if len(needed) == len(numbers) == 1:
            self._take(needed[0], *numbers[0].span())
        elif len(numeric) == 1 and numeric[0].is_list and numbers:
            self.found[numeric[0].name] = "; ".join(number[0].replace(",", "") for number in numbers)

    def _number_beside_its_name(self) -> bool:
        """ "width 5" or "5 days". In "width 5 height 3", the 3 is settled first."""
        text = self._unquoted
        for number in self.numbers:
            before = re.search(r"(\w+)(?: of| is)? ?[$€£]?$", text[: number.start()])
            after = re.match(r"[ -]?(\w+)", text[number.end() :])
            beside = {term for found in (before, after) if found for term in terms(found[1]) if len(term) > 2}
            meant = [
                parameter
                for parameter in self.open
                if parameter.is_number
                and not parameter.is_list
                and beside & set(terms(spaced(parameter.name)))
            ]
            if len(meant) == 1:
                self._take(meant[0], *number.span())
                return True
        return False
