"""A prompt as a chat completion, and its pieces as a reply. Pure.

Servers differ in whether they continue a reply that has been begun for them, and in whether stop words
apply to a model's thoughts. So the model is asked to write the lead itself, and both are checked here.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from psos.core.inference.jobs import Message, Prompt, Reply, Sampling
from psos.core.inference.remote.stream import Piece
from psos.core.inference.remote.wire import ServerFailed
from psos.core.inference.worker.reasoning import fold

MOST_PROMPT_CHARS = 10_000  # fits a context of 4,096 tokens, past which Ollama would cut it silently
CHARS_PER_TOKEN = 4  # as a rule
MOST_CHARS_PER_TOKEN = 40
SPARE_TOKENS = 8  # for an empty pair of thinking tags, and for space
UNSEEN_ENDING = math.log(0.5)  # few servers say how likely the end of a reply was, so it is taken as a toss
OPEN_TAG = re.compile(r"[<\[][|>\w]{0,16}")  # which may yet turn out to begin its thoughts
# A server reads a control token's spelling as that token, so a document could forge a role with one.
MARKER = re.compile(
    r"<(?=[|｜]|\w+\|>|/?s>|(?:start|end)_of_turn>|[be]os>|</?SYS>>)|\[(?=/?(?:INST|SYSTEM_PROMPT)\])"
)


def fitted(prompt: Prompt) -> tuple[Prompt, int]:
    """Less as many of the oldest exchanges as it takes, and the number of messages in those."""
    fixed, history, dropped = prompt.messages[: prompt.public], prompt.messages[prompt.public :], 0
    while len(history) - dropped > 2 and _chars(fixed + history[dropped:]) > MOST_PROMPT_CHARS:
        dropped += 2
    return replace(prompt, messages=fixed + history[dropped:]), dropped


def is_too_long(prompt: Prompt) -> bool:
    return _chars(prompt.messages) > MOST_PROMPT_CHARS


def request(model: str, prompt: Prompt, sampling: Sampling) -> dict[str, object]:
    first, *rest = prompt.messages
    if lead := prompt.lead.strip():
        first = replace(first, text=f"{first.text} Begin each reply with “{lead}”")
    return {
        "model": model,
        "messages": [{"role": m.role, "content": _defused(m.text)} for m in (first, *rest)],
        "max_tokens": _most_tokens(prompt, sampling),
        "temperature": sampling.temperature,
        "stream": True,
    }


def reply_to(
    prompt: Prompt, sampling: Sampling, pieces: Iterable[Piece], show: Callable[[Reply], None]
) -> Reply | None:
    """None if it strays from the lead, or says nothing. It has a probability for every piece, or none."""
    reply = Reply("", prompt_tokens=_chars(prompt.messages[prompt.public :]) // CHARS_PER_TOKEN)
    output, thoughts, is_weighed, is_ending_weighed = "", "", True, False
    for piece in pieces:
        output, thoughts = output + piece.text, thoughts + piece.reasoning
        if len(output) + len(thoughts) > MOST_CHARS_PER_TOKEN * _most_tokens(prompt, sampling):
            raise ServerFailed("sent far more than it was asked for.")
        reasoning, said = fold(output)
        if (text := _after(prompt.lead.strip(), said)) is None:
            if OPEN_TAG.fullmatch(said):
                continue
            return None
        end = min((text.index(stop) for stop in sampling.stop if stop in text), default=None)
        is_weighed = is_weighed and bool(piece.logprobs or not (text and piece.text))
        reply = replace(
            reply,
            text=text[:end].rstrip(),
            reasoning=thoughts.strip() or reasoning,
            logprobs=(*reply.logprobs, *piece.logprobs) if text and is_weighed else (),
            cut=piece.ending == "length" and end is None,
        )
        if piece.logprobs:
            is_ending_weighed = end is not None or not piece.text
        if end is not None:
            break
        if (piece.text or piece.reasoning) and (reply.text or not prompt.lead):
            show(reply)
    if reply.logprobs and not (is_ending_weighed or reply.cut):
        reply = replace(reply, logprobs=(*reply.logprobs, UNSEEN_ENDING))
    return reply if reply.text else None


def _after(lead: str, said: str) -> str | None:
    return said[len(lead) :].lstrip() if lead.lower().startswith(said[: len(lead)].lower()) else None


def _defused(text: str) -> str:
    return MARKER.sub(r"\g<0> ", text).encode(errors="replace").decode()


def _most_tokens(prompt: Prompt, sampling: Sampling) -> int:
    return sampling.max_tokens + len(prompt.lead) // 2 + SPARE_TOKENS


def _chars(messages: Sequence[Message]) -> int:
    return sum(len(message.text) for message in messages)
