"""Reads a chat completion's events. Nothing in them is taken on trust."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel, JsonValue, ValidationError

from psos.core.inference.remote.wire import ServerFailed, Unwilling, quoted

GARBAGE = "sent something that is not a chat reply. Check the address."


@dataclass(frozen=True)
class Piece:
    text: str = ""
    reasoning: str = ""
    logprobs: tuple[float, ...] = ()
    ending: str = ""  # "stop" or "length", on the last


class _Delta(BaseModel):
    content: str | None = None
    reasoning: str | None = None  # Ollama and vLLM
    reasoning_content: str | None = None  # llama-server


class _Token(BaseModel):
    logprob: float | None = None


class _Tokens(BaseModel):
    content: list[_Token] | None = None


class _Choice(BaseModel):
    delta: _Delta = _Delta()
    logprobs: _Tokens | None = None
    finish_reason: str | None = None


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    error: JsonValue = None


def pieces(lines: Iterable[bytes], key: str = "") -> Iterator[Piece]:
    has_begun = False
    for line in lines:
        field, _, data = line.strip().partition(b":")
        if field in (b"", b"event", b"id", b"retry"):
            continue
        if data.strip() == b"[DONE]":
            break
        try:
            event = _Event.model_validate_json(data)
        except ValidationError:
            raise ServerFailed(GARBAGE) from None
        if event.error or field == b"error":
            raise Unwilling(f"returned an error.{quoted(event.error, key)}")
        if field != b"data" or event.choices is None:
            raise ServerFailed(GARBAGE)
        for choice in event.choices[:1]:
            has_begun = True
            yield _piece(choice)
            if choice.finish_reason:
                return
    raise Unwilling("broke off before the end of its reply." if has_begun else "sent an empty reply.")


def _piece(choice: _Choice) -> Piece:
    delta, tokens = choice.delta, (choice.logprobs and choice.logprobs.content) or []
    return Piece(
        delta.content or "",
        delta.reasoning or delta.reasoning_content or "",
        tuple(token.logprob for token in tokens if token.logprob is not None and token.logprob <= 0),
        choice.finish_reason or "",
    )
