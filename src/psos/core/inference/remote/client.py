"""Has the server write a reply, and finds out what it can do."""

from collections.abc import Callable
from contextlib import closing, suppress

from pydantic import JsonValue

from psos.core.inference.jobs import Message, Prompt, Reply, Sampling
from psos.core.inference.remote import completion, stream, wire
from psos.core.inference.remote.server import ModelServer
from psos.progress import Watch

# A server may ignore any of these, or refuse a request that has one.
EXTRAS: tuple[dict[str, JsonValue], ...] = (
    {"chat_template_kwargs": {"enable_thinking": False}},  # llama-server and vLLM
    {"reasoning_effort": "none"},  # Ollama
    {"logprobs": True, "top_logprobs": 1},
)
GREETING = Prompt("greeting", (Message("user", "Say hello."),))


def generate(
    server: ModelServer,
    key: str,
    prompt: Prompt,
    sampling: Sampling,
    watch: Watch,
    show: Callable[[Reply], None] = lambda reply: None,
) -> Reply | None:
    """None where it has not done the job as it was set."""
    body = completion.request(server.model, prompt, sampling) | server.extras
    with closing(wire.lines(f"{server.address}/chat/completions", body, key, watch)) as lines:
        return completion.reply_to(prompt, sampling, stream.pieces(lines, key), show)


def sounded_out(server: ModelServer, key: str, watch: Watch) -> ModelServer:
    """With the extras that it accepts. Raises if it does not answer even without them."""

    def greeted(candidate: ModelServer) -> ModelServer:
        reply = generate(candidate, key, GREETING, Sampling(max_tokens=1), watch)
        # A server that calls every token certain reports what it chose, and not how likely that was.
        return candidate.but(gives_probabilities=bool(reply and any(reply.logprobs[:1])))

    watch.report("Reaching the server")
    server = greeted(server.but(extras={}))
    for extra in EXTRAS:
        with suppress(wire.Unwilling):
            server = greeted(server.but(extras=server.extras | extra))
    return server
