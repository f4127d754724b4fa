"""Fits an exported conversation onto what an earlier import, and the owner, have made of it."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from psos.agents.answering.answer import Answer, Status
from psos.app.chatting.chatgpt_format import WORDLESS, Conversation, Exchange
from psos.vault import branches
from psos.vault.imported import Kept

BY_CHATGPT, UNANSWERED = "Written by ChatGPT.", "The export holds no reply to this."


@dataclass(frozen=True)
class Graft:
    turns: list[Kept]  # all that the chat then has, oldest first
    changed: list[Kept]
    in_sight: list[str]
    messages: int  # that are new


def graft(conversation: Conversation, kept: Sequence[Kept], agent: str, now: float) -> Graft:
    """Where the two part, the chat branches. An owner who has gone on with it here keeps their place."""
    turns, changed = {turn.id: turn for turn in kept}, list[Kept]()
    known = {message for turn in kept for message in _held(turn)}
    following: dict[str, list[Kept]] = {}
    for turn in kept:
        following.setdefault(turn.parent, []).append(turn)
    parent, earliest, new = "", 0.0, 0
    for exchange in conversation.exchanges:
        said = (exchange.question, *exchange.replies)
        ids = [message.id for message in said]
        same = next((turn for turn in following.get(parent, ()) if _is_same(turn, ids)), None)
        if not same or len(_held(same)) < len(ids):
            place = secrets.token_hex(8), max(exchange.question.at or conversation.began or now, earliest)
            same = _turn(exchange, agent, parent, *((same.id, same.asked) if same else place))
            changed.append(same)
            turns[same.id] = same
            new += sum(bool(message.text) and message.id not in known for message in said)
        parent, earliest = same.id, same.asked + branches.STEP_SECONDS
    ordered = sorted(turns.values(), key=lambda turn: turn.asked)
    last = [turn.id for turn in kept if not turn.aside][-1] if any(not t.imported for t in kept) else ""
    return Graft(ordered, changed, branches.branch_through({t.id: t.parent for t in ordered}, last), new)


def _is_same(turn: Kept, ids: list[str]) -> bool:
    """Either may have more replies than the other."""
    return bool(turn.imported) and all(a == b for a, b in zip(json.loads(turn.imported), ids, strict=False))


def _held(turn: Kept) -> list[str]:
    """The ids of its messages. Replies that were erased with their document come back, as that does."""
    ids: list[str] = json.loads(turn.imported or "[]")
    return ids if turn.details else ids[:1]


def _turn(exchange: Exchange, agent: str, parent: str, name: str, asked: float) -> Kept:
    question, reply = exchange.question, "\n\n".join(message.text for message in exchange.replies)
    status, note = (Status.UNVERIFIED, BY_CHATGPT) if reply else (Status.STOPPED, UNANSWERED)
    details = Answer(status=status, text=reply, note=note, agent=agent).model_dump_json(exclude_defaults=True)
    ids = json.dumps([message.id for message in (question, *exchange.replies)])
    return Kept(name, parent, asked, question.text or WORDLESS * bool(question.id), reply, details, ids)
