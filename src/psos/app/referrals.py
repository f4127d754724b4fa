"""Replies to what is not done in a chat. Each says where to go instead."""

import re

from psos.agents.answering.answer import Answer, Status
from psos.core.governance.constitution import MAX_GUIDANCE_CHARS
from psos.core.identity.foundry import Foundry
from psos.core.identity.heredity import Order
from psos.core.identity.profile import HEALTH, templates
from psos.core.links import Link
from psos.core.routing.route import Route
from psos.errors import PsosError
from psos.text.terms import words

SUBJECT = re.compile(
    r"(?is)\b(?:for|about|on|called|named|handles?|manages?)\s+(?:(?:my|our|the|an?)\s+)?(\w.*)"
)
AFTER_THE_NAME = re.compile(r"(?i)\s(?:on|about|for|of|in|at|with|that|which|and|to)\s|[,.;]")
NAME_WORDS = 3
IN_LEARN = {
    "courses": "I teach in a course, made from your documents or from a topic.",
    "tutoring": "I tutor within a course, with hints and never the answer at once.",
    "marking": "I mark answers against a course's own key.",
    "exams": "I set quizzes, exams and reviews from a course, and keep your results.",
}


def to_nobody(route: Route, message: str, limit: str) -> Answer:
    """`limit` is the health agent's own word on a request for clinical advice."""
    if limit:
        why = "This asks for clinical advice."
        return Answer(
            status=Status.RECORDED,
            text=limit,
            route=route.but(agent=HEALTH, title=templates()[HEALTH].title, why=why),
        )
    offer = Link(kind="foundry", id=message[:MAX_GUIDANCE_CHARS], label="Make an agent for this")
    note = "An agent could do it only with a tool for it, such as an MCP server of yours may offer."
    return Answer(status=Status.RECORDED, text=route.why, note=note, links=(offer,))


def to_learn(route: Route, message: str) -> Answer | None:
    if route.kind not in IN_LEARN:
        return None
    links = (
        Link(kind="course", id="", label="Your courses"),
        Link(kind="course", id=message[:MAX_GUIDANCE_CHARS], label="Start a course on this"),
    )
    return Answer(status=Status.RECORDED, text=IN_LEARN[route.kind], links=links)


def to_a_new_agent(foundry: Foundry, message: str, agent: str) -> Answer:
    """The agent proposes a clone of itself, which waits in quarantine."""
    form = Link(kind="foundry", id="", label="Make an agent")
    if not (found := SUBJECT.search(message)):
        return Answer(status=Status.RECORDED, text="You can make one on the Agents page.", links=(form,))
    goal, name = (
        found[1].rstrip(".!? ")[:MAX_GUIDANCE_CHARS],
        " ".join(words(AFTER_THE_NAME.split(found[1])[0])[:NAME_WORDS]),
    )
    try:
        child = foundry.make(Order(name=name, how="clone", parents=(agent,), goal=goal, by=agent))
    except PsosError as error:
        return Answer(status=Status.RECORDED, text=str(error), links=(form,))
    return Answer(
        status=Status.RECORDED,
        text=f"I have drafted “{child.title}”, a clone of me. It does nothing until you activate it.",
        links=(Link(kind="agent", id=child.name, label="Look it over"),),
    )
