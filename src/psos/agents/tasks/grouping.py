"""Gathers a request's clauses into steps, and puts those in the order in which they must be taken."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Clause, Parser
from psos.agents.tasks.request import STAND_IN
from psos.core.tasks.manifest import Manifest

OTHER = "other"
EDITING = ("replace", "append", "fix")
FAIR, SURE_ALONE = 0.55, 0.8  # the chance that a step needs without a cue: as an order, and as none
NEW, FILE = re.compile(r"\bnew\d"), re.compile(r"\bfile\d")
NEGATED = re.compile(r"(?i)(don'?t|do not|never|no need|not)\b")
POINTS_BACK = re.compile(
    r"(?i)\b(them|their|those|that (name|word|month|category|one|person|\w+ only)|the name|correct that|fix that)\b"
)
EARLIER = re.compile(r"(?i)\b(but first|before (that|you do|doing)|beforehand|first though)\b")


@dataclass
class Group:
    tool: str
    clauses: list[Clause]
    sure: float = 1.0

    @property
    def text(self) -> str:
        joined = " ".join(clause.span.text for clause in self.clauses)
        return re.sub(r"(?i)^(?:(?:and|but|so|then|plus|\(?\d[.)])\s+)+", "", joined).rstrip(",.;:!?-–— ")

    @property
    def chance(self) -> float:
        return max(clause.chances[self.tool] for clause in self.clauses)

    def take(self, clauses: list[Clause]) -> None:
        self.clauses = sorted([*self.clauses, *clauses], key=lambda clause: clause.span.start)


@dataclass(frozen=True)
class Grouping:
    parser: Parser
    lexicon: Lexicon
    tools: Mapping[str, Manifest]

    def groups(self, clauses: list[Clause]) -> list[Group]:
        groups = self._by_tool(clauses)
        while weak := [
            (at, other)
            for at in range(len(groups))
            for other in (at - 1, at + 1)
            if 0 <= other < len(groups) and self._is_part_of(groups[at], groups[other], leads=other > at)
        ]:
            at, other = min(weak, key=lambda pair: groups[pair[0]].chance)
            groups[other].take(groups[at].clauses)
            del groups[at]
        if groups and POINTS_BACK.search(groups[0].text):  # what went before was no small talk after all
            groups[0].take(
                [
                    clause
                    for clause in clauses
                    if clause.span.start < groups[0].clauses[0].span.start
                    and not any(clause in group.clauses for group in groups)
                ]
            )
        return groups

    def in_order(self, groups: list[Group]) -> list[Group]:
        """People name a backup after the edit that it guards against, and a commit before the edit that it records."""
        for at in range(1, len(groups)):
            first, second = groups[at - 1 : at + 1]
            is_backup = (
                second.tool == "copy" and first.tool in EDITING and self.lexicon.first.search(second.text)
            )
            is_aim = first.tool == "test" or (first.tool == "git" and not self.lexicon.verb(second.text))
            if (
                EARLIER.search(second.text)
                or is_backup
                or (second.tool in EDITING and is_aim and not self.lexicon.first.search(first.text))
            ):
                groups[at - 1 : at + 1] = second, first
        return groups

    def _by_tool(self, clauses: list[Clause]) -> list[Group]:
        """Clauses for one tool make one step, until one of them names a second destination."""
        groups: list[Group] = []
        for clause in clauses:
            tool, text = clause.tool, clause.span.text
            if groups and NEGATED.match(self.lexicon.bare(text)):  # what is not to be done is no step
                groups[-1].take([clause])
                continue
            if tool == SMALL_TALK and (
                STAND_IN.search(text) or self.lexicon.verb(text) in self.lexicon.other_verbs
            ):
                tool = max(
                    (name for name in clause.chances if name != SMALL_TALK), key=clause.chances.__getitem__
                )
            own = next((group for group in reversed(groups) if group.tool == tool), None)
            if own and not self._is_another(own, clause):
                own.take([clause])
            elif tool != SMALL_TALK:
                groups.append(Group(tool, [clause]))
        return groups

    def _is_another(self, group: Group, clause: Clause) -> bool:
        before, after = (
            {
                mark.slot: mark.text
                for mark in self.parser.marks(text, group.tool, ("to", "into", "old", "new", "files", "text"))
            }
            for text in (group.text, clause.span.text)
        )
        if group.tool == "git":
            return (
                bool(re.search(r"(?i)\binit|branch|repo", group.text))
                and "commit" in clause.span.text
                and "commit" not in group.text
            )
        repeated = {slot for slot in before if after.get(slot, before[slot]) != before[slot]}
        telling = {
            "move": {"to", "files"},
            "copy": {"to", "files"},
            "replace": {"old", "new"},
            "append": {"text", "files"},
        }
        has_own_name = "into" in repeated and NEW.search(before["into"]) and NEW.search(after["into"])
        return bool(has_own_name) or repeated >= telling.get(group.tool, {""})

    def _is_part_of(self, group: Group, host: Group, leads: bool) -> bool:
        """As "I'm done with it" is of a move, and "…and move the files in" of a sort."""
        lexicon, own, other = self.lexicon, self.tools.get(group.tool), self.tools.get(host.tool)
        bare = [lexicon.bare(clause.span.text) for clause in group.clauses]
        is_order = any(
            lexicon.verb(text) or lexicon.wish.search(text) or lexicon.question.match(text) for text in bare
        )
        if any(lexicon.verb(text) in lexicon.other_verbs for text in bare) or (leads and host.tool == OTHER):
            return False
        if NEW.search(group.text):
            wants_a_name = other and (other.result or "into" in other.slots) and not NEW.search(host.text)
            only_names = group.tool in ("save", "write", "rename") or (
                group.tool in ("total", "convert")
                and host.tool in ("merge", "total", "count", "calculate", "search", "list")
            )
            if wants_a_name and not leads and only_names and not re.search(r'\bfile\d|"text', group.text):
                return True
            if NEW.search(host.text):
                return leads and bool(re.match(r"(?i)there (is|should be)|i (saved|have|put)\b", bare[0]))
        elif (
            other
            and other.result
            and not leads
            and group.tool in ("save", "convert")
            and not FILE.search(group.text)
        ):
            return not NEW.search(host.text)
        elif group.tool in lexicon.absorbs.get(host.tool, ()):
            return not (group.tool in ("move", "fix") and FILE.search(group.text) and FILE.search(host.text))
        elif leads and not is_order and lexicon.statement.match(bare[0]) and '"text' not in group.text:
            return not (group.tool == "replace" and group.chance > SURE_ALONE)
        is_cued = own and own.cues.search(" ".join(bare).lower())
        return not is_cued and group.chance < (FAIR if is_order else SURE_ALONE)
