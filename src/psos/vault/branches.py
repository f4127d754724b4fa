"""A chat is a tree of turns, each later than its parent. One branch, from a root to a leaf, is in sight."""

import json
from collections.abc import Collection, Mapping

from sqlalchemy import Connection

STEP_SECONDS = 0.001  # by which a turn follows its parent, whatever the clock says
Parents = Mapping[str, str]  # of a chat's turns, oldest first. A first turn's is "".


def up_from(parents: Parents, turn: str) -> list[str]:
    """The turn, and all that led to it."""
    path = []
    while turn:
        path.append(turn)
        turn = parents[turn]
    return path


def branch_through(parents: Parents, turn: str) -> list[str]:
    """The one that was last added to. Every branch goes through ""."""
    below, newest = {turn}, turn
    for later, parent in parents.items():
        if parent in below:
            below.add(newest := later)
    return up_from(parents, newest)


def parents_in(connection: Connection, chat: str) -> Parents:
    query = "SELECT id, parent FROM turn WHERE chat = ? ORDER BY asked, rowid"
    return {row.id: row.parent for row in connection.exec_driver_sql(query, (chat,))}


def show_only(connection: Connection, chat: str, turns: Collection[str]) -> None:
    change = """UPDATE turn SET aside = NOT aside
        WHERE chat = ? AND aside = (id IN (SELECT value FROM json_each(?)))"""
    connection.exec_driver_sql(change, (chat, json.dumps(list(turns))))
