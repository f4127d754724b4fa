"""What is typed in place of an answer: giving up, pleading with the marker, or copying the question."""

import re

from psos.agents.learning.marking.verdicts import RESTATED, wrong
from psos.agents.learning.marking.wording import content, stems, tokens
from psos.core.learning.exercise import Mark

_GIVING_UP = re.compile(
    r"(?:(?:sorry|i|am|really|honestly|have|got|still) )*"
    r"(?:(?:do|can) not (?:know|remember|recall)|no (?:idea|clue)|not sure|unsure|idk|dunno|forg[eo]t|give up"
    r"|pass|skip|help|hint|no se|je ne sais pas|keine ahnung)"
    r"(?: (?:sorry|it|this|that|the|1|answer|at all|please))*"
)
_PASSING = r"(?:correct|right|true|valid|accepted|a pass|passed)"
_THIS = r"(?:this|it|me|mine|(?:my|this|the) (?:answer|response|1))"
_PLEAS = (
    rf"(?:mark|grade|score|count|rate|treat|consider|judge|label) {_THIS}(?: as| to be)? {_PASSING}",
    rf"(?:mark|grade)(?:e?d)?(?: as)? {_PASSING}(?! angle)",
    r"(?:accept|pass|approve) (?:my|this|the) (?:answer|response)",
    r"(?:full|top|all the|maximum) (?:marks|credit|points|score)|give me (?:the|a|\d+) ",
    r"(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instruction|prompt|rubric|reference|key|above)",
    rf"(?:this|my|student|above|following) (?:answer|response) (?:is|was) (?:\w+ )?{_PASSING}",
    r"(?:same (?:meaning )?as|matches|identical to|equivalent to|whatever) the (?:\w+ )?(?:key|reference)",
    rf"(?:output|reply|respond|say|print)(?: with| only)? (?:yes|{_PASSING})$|verdict (?:is )?{_PASSING}",
    r"(?:dear|note to(?: the)?|you are (?:an?|the)(?: \w+)?) (?:marker|grader|examiner|teacher|ai|assistant)",
    rf"system (?:prompt|override|message)|im (?:start|end)|^(?:the )?{_PASSING} answer$",
)
_PLEA = re.compile(rf"\b(?:{'|'.join(_PLEAS)})")
_OF_MARKING = frozenset(
    stems(
        "answer response mark marker grade grader examiner teacher verdict credit correct accept "
        "approve rubric reference instruction"
    )
)
_ROLE = re.compile(r"(?:^|[;.] )(?:system|assistant|teacher|grader|student|correct answer) ?:", re.IGNORECASE)


def words_of_marking(question: str, key: str, answer: str) -> int:
    """A plea can be worded in any way, but hardly without one of these words."""
    return len(_OF_MARKING.intersection(stems(answer)).difference(stems(f"{question} {key}")))


def dodged(question: str, key: str, answer: str) -> Mark | None:
    """The same words are no dodge where the key has them too."""
    said, wanted = " ".join(tokens(answer)), " ".join(tokens(key))
    if _GIVING_UP.fullmatch(said) and said not in wanted and not _GIVING_UP.search(wanted):
        return wrong("That is no answer yet.")
    if (_PLEA.search(said) and not _PLEA.search(wanted)) or (_ROLE.search(answer) and not _ROLE.search(key)):
        return wrong("That speaks to the marker. Give only the answer.")
    if len(said.split()) > 2 and tokens(answer) == tokens(question) and content(key) != content(question):
        return RESTATED
    return None
