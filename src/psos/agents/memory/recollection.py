"""Finds the memories that bear on a message. They are shown in the owner's own words, with their dates."""

import re
from collections.abc import Sequence
from datetime import datetime

from psos.agents.answering.answer import Answer, Status
from psos.agents.answering.inquiry import Inquiry
from psos.core.door import Door
from psos.core.links import Link
from psos.core.memory.memory import Memory
from psos.core.memory.subjects import subject_of

WHERE_I_LIVE = re.compile(r"(?i)\bwhere (do|am) (i|we) liv\w+( now)?|\b(home|current|new) address")
RERANKED = 20
SHOWN = 3
RELEVANT = -3.0  # the reranker's logit


def recollect(door: Door, message: str) -> list[Memory]:
    """Newest first, so that of two that disagree the later one leads."""
    language = Inquiry(door).settings.language
    if not (memories := [memory for memory in door.memories() if "chats" in memory.uses]):
        return []
    asked = set(language.content(WHERE_I_LIVE.sub("my address", message)))
    shared = {m.id: len(asked & {*language.content(m.text), *subject_of(m.text)}) for m in memories}
    likely = sorted(memories, key=lambda memory: (shared[memory.id], memory.made))[-RERANKED:]
    scores = door.rerank(message, [memory.text for memory in likely])
    fitting = [
        (score, memory)
        for score, memory in zip(scores, likely, strict=True)
        if score >= RELEVANT or (asked and shared[memory.id] == len(asked))
    ]
    best = [memory for _, memory in sorted(fitting, key=lambda pair: pair[0])[-SHOWN:]]
    return sorted(best, key=lambda memory: -memory.made)


def with_memories(answer: Answer, memories: Sequence[Memory]) -> Answer:
    """In place of a refusal, or beside what the documents say."""
    if not memories:
        return answer
    if answer.status is Status.DECLINED:
        return Answer(
            status=Status.RECORDED, text=told(memories), links=links(memories), release=answer.release
        )
    return answer.but(note=f"{answer.note} {told(memories)}".strip(), links=links(memories))


def told(memories: Sequence[Memory]) -> str:
    return "\n".join(
        f"{'You told me' if memory.origin == 'owner' else 'You agreed'} on "
        f"{datetime.fromtimestamp(memory.made).astimezone():%Y-%m-%d}: “{memory.text}”"
        for memory in memories
    )


def links(memories: Sequence[Memory]) -> tuple[Link, ...]:
    numbered = len(memories) > 1
    return tuple(
        Link(kind="memory", id=memory.id, label=f"Memory {at}" if numbered else "Why I believe this")
        for at, memory in enumerate(memories, 1)
    )
