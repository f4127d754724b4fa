"""Gathers a request's clauses into steps, and puts those in the order in which they must be taken."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from psos.agents.tasks.examples import SMALL_TALK
from psos.agents.tasks.lexicon import Lexicon
from psos.agents.tasks.parser import Clause, Parser
from psos.agents.tasks.request import STAND_IN
from psos.core.tasks.manifest import Manifest

OTHER = "other"
EDITING = ("replace", "append", "fix", "lines", "set")
FAIR, SURE_ALONE = 0.55, 0.8  # the chance that a step needs without a cue: as an order, and as none
PLAIN = 0.9  # the chance at which a clause is what it seems by itself, whatever stands around it
NEW, FILE, QUOTE = re.compile(r"\bnew\d"), re.compile(r"\bfile\d"), re.compile(r'"text\d')
NAMELESS_FOLDER = re.compile(r"(?i)\b(a|new|own) (sub-?)?(folder|directory)$")
# A clause for the same tool is a step of its own if it fills all of these anew.
TELLING = {
    "move": {"to", "files"},
    "copy": {"to", "files"},
    "folder": {"to"},
    "replace": {"old", "new"},
    "append": {"text", "files"},
    "set": {"key", "new"},
}
ONE_FIGURE_OR_FILE = ("merge", "total", "count", "calculate", "search", "list")


def _joined(clauses: list[Clause]) -> str:
    joined = " ".join(clause.span.text for clause in sorted(clauses, key=lambda clause: clause.span.start))
    return re.sub(r"(?i)^(?:(?:and|but|so|then|plus)\s+)+", "", joined).rstrip(",.;:!?-–— ") or joined


@dataclass
class Group:
    tool: str
    clauses: list[Clause]
    sure: float = 1.0
    asides: list[Clause] = field(default_factory=list)  # they bear on its arguments, and never on its tool

    @property
    def text(self) -> str:
        return _joined(self.clauses)

    @property
    def words(self) -> str:
        return _joined([*self.clauses, *self.asides])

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
        groups, aside = self._by_tool(clauses)
        while weak := [
            (at, other)
            for at in range(len(groups))
            for other in (at - 1, at + 1)
            if 0 <= other < len(groups) and self._is_part_of(groups[at], groups[other], leads=other > at)
        ]:
            at, other = min(weak, key=lambda pair: groups[pair[0]].chance)
            groups[other].take(groups[at].clauses)
            del groups[at]
        for clause in aside if groups else ():
            earlier = [group for group in groups if group.clauses[0].span.start < clause.span.start]
            host = earlier[-1] if earlier else groups[0]
            if self._restricts(clause) or (not earlier and self.lexicon.points_back.search(host.text)):
                host.asides.append(clause)
        return groups

    def as_one(self, clauses: list[Clause]) -> list[Group]:
        """None, if all that is said is what not to do."""
        asides = [
            clause for clause in clauses if self.lexicon.negated.match(self.lexicon.bare(clause.span.text))
        ]
        orders = [clause for clause in clauses if clause not in asides]
        return [Group(OTHER, orders, asides=asides)] if orders else []

    def in_order(self, groups: list[Group]) -> list[Group]:
        for at in range(1, len(groups)):
            if self._goes_before(groups[at], groups[at - 1]):
                groups[at - 1 : at + 1] = groups[at], groups[at - 1]
        return groups

    def _goes_before(self, later: Group, earlier: Group) -> bool:
        """People name a backup after the edit that it guards against, and a commit before its edit."""
        lexicon = self.lexicon
        if lexicon.earlier.search(later.text):
            return True
        ahead = [c.span.text for c in earlier.clauses if c.span.start < later.clauses[0].span.start]
        if len(ahead) < len(earlier.clauses) and not any(lexicon.is_order(lexicon.bare(t)) for t in ahead):
            return True  # all that it had said by then was its reason
        if later.tool == "copy" and earlier.tool in EDITING:
            return bool(lexicon.first.search(later.text))
        is_the_aim = earlier.tool == "test" or (earlier.tool == "git" and not lexicon.verb(later.text))
        return later.tool in EDITING and is_the_aim and not lexicon.first.search(earlier.text)

    def _restricts(self, clause: Clause) -> bool:
        text, lexicon = self.lexicon.bare(clause.span.text), self.lexicon
        return bool(
            lexicon.negated.match(text) or lexicon.exception.search(text) or lexicon.condition.search(text)
        )

    def _by_tool(self, clauses: list[Clause]) -> tuple[list[Group], list[Clause]]:
        """The steps, and what is none: small talk, and what is not to be done."""
        groups, aside = list[Group](), list[Clause]()
        for clause in clauses:
            tool, text = self._tool_of(clause, groups), clause.span.text
            own = next((group for group in reversed(groups) if group.tool == tool), None)
            if tool == SMALL_TALK or self.lexicon.negated.match(self.lexicon.bare(text)):
                aside.append(clause)
            elif own and not self._is_another(own, clause):
                own.take([clause])
            else:
                groups.append(Group(tool, [clause]))
        return groups, aside

    def _tool_of(self, clause: Clause, groups: list[Group]) -> str:
        """The parser's label, unless that would lose an order."""
        text, verb = clause.span.text, self.lexicon.verb(clause.span.text)
        if clause.tool == SMALL_TALK and (STAND_IN.search(text) or verb in self.lexicon.other_verbs):
            return max(
                (name for name in clause.chances if name != SMALL_TALK), key=clause.chances.__getitem__
            )
        if (
            verb
            and not NEW.search(text)
            and clause.tool in (SMALL_TALK, *(group.tool for group in groups[-1:]))
        ):
            alone = self.parser.chances(self.lexicon.bare(text))
            best = max(alone, key=alone.__getitem__)
            if (
                alone[best] > PLAIN
                and best in self.tools
                and self.tools[best].cues.search(text.lower())
                and not self.lexicon.pronoun.search(text)
            ):
                return best
        return clause.tool

    def _is_another(self, group: Group, clause: Clause) -> bool:
        """As in "rename this to A, and that to B"."""
        if group.tool == "git":
            is_preparation = re.search(r"(?i)\binit|branch|repo", group.text) and "commit" not in group.text
            return bool(is_preparation) and "commit" in clause.span.text
        if group.tool == "folder" and not self.tools["folder"].cues.search(clause.span.text.lower()):
            return False  # it goes on with a list of names, or says what to call the folder
        slots = (*TELLING.get(group.tool, ()), "files", "into")
        before, after = (
            {mark.slot: mark.text for mark in self.parser.marks(text, group.tool, slots)}
            for text in (group.text, clause.span.text)
        )
        anew = {slot for slot in before if after.get(slot, before[slot]) != before[slot]}
        sides = ((group.text, before), (clause.span.text, after))
        if all(NEW.search(text.replace(marks.get("files", "\0"), "")) for text, marks in sides):
            return True  # each has a file of its own to write
        return group.tool in TELLING and anew >= TELLING[group.tool]

    def _is_part_of(self, group: Group, host: Group, leads: bool) -> bool:
        """As "I'm done with it" is of a move, and "…and move the files in" of a sort."""
        lexicon, own = self.lexicon, self.tools.get(group.tool)
        bare = [lexicon.bare(clause.span.text) for clause in group.clauses]
        is_order = any(map(lexicon.is_order, bare))
        if any(lexicon.verb(text) in lexicon.other_verbs for text in bare) or (leads and host.tool == OTHER):
            return False
        if not leads and self._says_where(group, host):
            return True
        if not leads and group.tool == "rename" and NAMELESS_FOLDER.search(host.text):
            return not (NEW.search(group.text) or FILE.search(group.text))
        if NEW.search(group.text) and NEW.search(host.text):
            return leads and bool(lexicon.introduces.match(bare[0]))
        is_cued = own and own.cues.search(" ".join(bare).lower())
        if leads and group.tool == "delete" and not is_cued and lexicon.pronoun.search(host.text):
            return True  # "It has no business here. Put it in Old."
        if not NEW.search(group.text):
            if group.tool in lexicon.absorbs.get(host.tool, ()):
                return not (
                    group.tool in ("move", "fix") and FILE.search(group.text) and FILE.search(host.text)
                )
            if leads and not is_order and lexicon.statement.match(bare[0]) and not QUOTE.search(group.text):
                return not (group.tool == "replace" and group.chance > SURE_ALONE)
        if re.match(r"(?i)(and )?(then|after)", group.clauses[0].span.text) and lexicon.verb(bare[0]):
            return False
        return not is_cued and group.chance < (FAIR if is_order else SURE_ALONE)

    def _says_where(self, group: Group, host: Group) -> bool:
        """Whether all that a group adds is the name or the format of the host's result."""
        tool = self.tools.get(host.tool)
        if not tool or NEW.search(host.text) or FILE.search(group.text) or QUOTE.search(group.text):
            return False
        if not NEW.search(group.text):
            return tool.result and group.tool in ("save", "convert")
        restates = group.tool in ("total", "convert") and host.tool in ONE_FIGURE_OR_FILE
        return (tool.result or "into" in tool.slots) and (
            restates or group.tool in ("save", "write", "rename")
        )
