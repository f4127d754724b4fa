"""A move or a copy has one destination. This sees to a request that lists several."""

import re
from collections.abc import Collection

from psos.agents.tasks.arguments import NAMES_LISTED
from psos.agents.tasks.grouping import OTHER, Group
from psos.agents.tasks.request import Request
from psos.agents.tools.folders import names_in
from psos.text.terms import fold

LISTED_PLACES = re.compile(
    rf"\b(?:under|into|to|between|among) (?:the |my |either )?(?:folders )?({NAMES_LISTED.pattern})"
)
EACH_TO_ITS_OWN = re.compile(
    r"(?i)\b(right|correct|matching|appropriate|proper) (one|folder|place)s?,? "
    r"(depending|according|based|by|for)\b"
)


def with_its_places(group: Group, request: Request, folders: Collection[str]) -> Group:
    """The owner is asked unless all of them exist, as "Research and Development" may be one new folder."""
    if group.tool == "move" and EACH_TO_ITS_OWN.search(group.words):
        return Group("sort", group.clauses, group.sure, group.asides)
    if group.tool not in ("move", "copy") or not (found := LISTED_PLACES.search(group.words)):
        return group
    listed, existing = request.restored(found[1]), set(map(fold, folders))
    if fold(listed) in existing:
        return group
    sure = group.sure if existing.issuperset(map(fold, names_in(listed))) else 0.0
    return Group("sort" if group.tool == "move" else OTHER, group.clauses, sure, group.asides)
