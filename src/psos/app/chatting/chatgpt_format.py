"""What a person saw of one ChatGPT conversation, from the tree that an export holds."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from psos.errors import PsosError
from psos.text.titles import titled

TITLE_CHARS = 200
LATEST_TIME = 7_000_000_000  # in the year 2191
SPOKEN = (None, "text", "multimodal_text")  # the other types of content are reasoning, tools and settings
HIDDEN = ("is_visually_hidden_from_conversation", "is_user_system_message", "is_thinking_preamble_message")
WORDLESS = "(A picture or a file, which was not imported)"
# A name that was shown as a link: entity["city", "Lisbon", "…"]
ENTITY = re.compile('\ue200\\w{0,20}entity\ue202\\["[^"\ue200]*",\\s*"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
CITATION = re.compile(
    " ?(?:\ue200[^\ue200\ue201]*\ue201"
    r"|【[^【】†]{0,40}†[^【】]*】"
    r"|:contentReference\[oaicite:\d+\]\{index=\d+\}"
    r"|(?:file)?cite(?:turn\d+[a-z]+\d+)+)"
    "|[\ue200-\ue206]"
)
SIGNS = ("†", "oaicite", "citeturn", *map(chr, range(0xE200, 0xE207)))
Json = Mapping[str, Any]


class Malformed(PsosError):
    pass


@dataclass(frozen=True)
class Message:
    id: str
    text: str
    at: float | None


@dataclass(frozen=True)
class Exchange:
    """A message of the owner's, and all that ChatGPT said to it. Either may be lacking."""

    question: Message
    replies: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Conversation:
    chat: str  # the same in every export
    title: str
    began: float | None
    updated: float | None
    exchanges: list[Exchange]


def name_of(raw: object, number: int) -> str:
    title = _one_line(_map(raw).get("title"))
    return f"Conversation {number:,}" + (f", “{title}”" if title else "")


def conversation(raw: object) -> Conversation | None:
    """None if nothing was said in it."""
    if not isinstance(raw, dict):
        raise Malformed("It is not a conversation.")
    if not isinstance(nodes := raw.get("mapping") or {}, dict):
        raise Malformed("Its messages are not in the form that ChatGPT gives them.")
    exchanges = _exchanges([(key, _map(nodes[key].get("message"))) for key in _path(raw, nodes)])
    said = [message for one in exchanges for message in (one.question, *one.replies)]
    if not (first := next((message for message in said if message.text), None)):
        return None
    times = [message.at for message in said if message.at]
    began = _time(raw.get("create_time")) or min(times, default=None)
    identity = raw.get("conversation_id") or raw.get("id") or (began, first.id, first.text)
    return Conversation(
        hashlib.sha256(f"chatgpt {identity}".encode()).hexdigest()[:12],
        _one_line(raw.get("title")) or titled(first.text),
        began,
        _time(raw.get("update_time")) or max(times, default=began),
        exchanges,
    )


def _path(raw: Json, nodes: Json) -> list[str]:
    """From the root down to the message that was last in sight."""
    key, path = raw.get("current_node"), dict[str, None]()
    if not (isinstance(key, str) and key in nodes):
        key = _newest_leaf(nodes)
    while isinstance(key, str) and key in nodes:
        if key in path:
            raise Malformed("Its messages follow each other in a circle.")
        if not isinstance(nodes[key], dict):
            raise Malformed("One of its messages is not in the form that ChatGPT gives them.")
        path[key] = None
        key = nodes[key].get("parent")
    return [*reversed(path)]


def _newest_leaf(nodes: Json) -> str | None:
    parents = {str(_map(node).get("parent")) for node in nodes.values()}

    def rank(key: str) -> tuple[bool, float]:
        return key not in parents, _time(_map(_map(nodes[key]).get("message")).get("create_time")) or 0

    return max(reversed(list(nodes)), key=rank, default=None)


def _exchanges(messages: list[tuple[str, Json]]) -> list[Exchange]:
    grouped: list[tuple[Message, list[Message]]] = []
    for key, raw in messages:
        if not _was_seen(raw):
            continue
        parts = _map(raw.get("content")).get("parts")
        parts = parts if isinstance(parts, list) else [parts]
        message = Message(key, "\n".join(filter(None, _texts(parts))).strip(), _time(raw.get("create_time")))
        if raw["author"]["role"] == "user":
            has_files = any(map(_map, parts)) or _map(raw.get("metadata")).get("attachments")
            grouped += [(message, [])] if message.text or has_files else []
        elif text := _without_markers(message.text):
            grouped = grouped or [(Message("", "", message.at), [])]
            grouped[-1][1].append(replace(message, text=text))
    return [Exchange(question, tuple(replies)) for question, replies in grouped]


def _without_markers(text: str) -> str:
    has_any = any(sign in text for sign in SIGNS)  # far quicker than the pattern
    return CITATION.sub("", ENTITY.sub(r"\1", text)).strip() if has_any else text


def _was_seen(message: Json) -> bool:
    metadata = _map(message.get("metadata"))
    return (
        _map(message.get("author")).get("role") in ("user", "assistant")
        and message.get("recipient") in (None, "all")  # or it is a call to a tool
        and message.get("channel") in (None, "final")
        and _map(message.get("content")).get("content_type") in SPOKEN
        and metadata.get("reasoning_status") != "is_reasoning"
        and not any(map(metadata.get, HIDDEN))
    )


def _texts(parts: list[object]) -> Iterator[str]:
    """An object is a picture or a sound, or else the words that were spoken."""
    for part in parts:
        if isinstance(text := _map(part).get("text", part), str):
            yield text


def _map(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _one_line(title: object) -> str:
    return " ".join(title.split())[:TITLE_CHARS] if isinstance(title, str) else ""


def _time(value: object) -> float | None:
    """In seconds. Some are given in milliseconds."""
    if not (isinstance(value, int | float | Decimal) and 1 < value < 1000 * LATEST_TIME):
        return None
    return float(value if value < LATEST_TIME else value / 1000)
