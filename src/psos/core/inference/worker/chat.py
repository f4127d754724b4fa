"""A chat model: writes text, and scores a fixed set of choices."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import llama_cpp as lc
import numpy as np
from numpy.typing import NDArray

from psos.core.inference.jobs import Choice, Message, ModelFile, Prompt, Reply, Sampling
from psos.core.inference.worker.drafts import draft
from psos.core.inference.worker.native import Model
from psos.core.inference.worker.prefixes import GPU_BATCH, SEQUENCES, Prefixes, Reading, shared_length
from psos.core.inference.worker.reasoning import fold
from psos.core.inference.worker.saved_prefixes import SavedPrefixes
from psos.core.inference.worker.template import ChatTemplate
from psos.core.inference.worker.tuning import tune_threads
from psos.errors import PsosError

CONTEXT_TOKENS = 4096
DROPPED_AT_ONCE = 12  # messages


def _configure(settings: Any, trained_tokens: int) -> None:
    settings.n_ctx = min(CONTEXT_TOKENS, trained_tokens)
    settings.n_batch = settings.n_ubatch = GPU_BATCH
    settings.n_seq_max = SEQUENCES


class ChatModel:
    def __init__(self, file: ModelFile, prefix_folder: Path) -> None:
        self.model = Model(file, _configure)
        self._vocabulary = vocabulary = self.model.vocabulary
        source = lc.llama_model_chat_template(self.model.handle, None)
        if not source:
            self.model.close()
            raise PsosError(f"{file.path.name} has no chat template, so it cannot hold a conversation.")
        bos, eos = lc.llama_vocab_bos(vocabulary.handle), lc.llama_vocab_eos(vocabulary.handle)
        self._start = [bos] if lc.llama_vocab_get_add_bos(vocabulary.handle) else []
        self._template = ChatTemplate(
            source.decode(), vocabulary.markers(), vocabulary.tokenize, *map(vocabulary.spelling, (bos, eos))
        )
        tune_threads(self.model)
        self.prefixes = Prefixes(self.model)
        self._saved = SavedPrefixes(self.model, self.prefixes, file.path, prefix_folder)
        # A wrong guess must be taken back.
        self._can_draft = not (
            lc.llama_model_is_recurrent(self.model.handle) or lc.llama_model_is_hybrid(self.model.handle)
        )

    def generate(
        self, prompt: Prompt, sampling: Sampling, is_urgent: bool
    ) -> Generator[Reading | Reply, None, Reply]:
        """Yields what it needs read, and the reply so far."""
        asked, dropped = self._fitted(prompt, sampling.max_tokens)
        with self.prefixes.reading(is_urgent) as reading, self._sampler(sampling) as sampler:
            yield from self._read(reading, prompt, asked)
            reply, output = Reply("", prompt_tokens=reading.count, dropped=dropped), b""
            written, guesses = list[int](), list[int]()
            while len(written) < sampling.max_tokens and not sampling.only_read:
                for row, guess in zip(reading.rows, [*guesses, None], strict=True):
                    token = lc.llama_sampler_sample(sampler, self.model.context, row)
                    reply = replace(reply, logprobs=(*reply.logprobs, float(self._logprobs(row)[token])))
                    if lc.llama_vocab_is_eog(self._vocabulary.handle, token):
                        return reply
                    output += self._vocabulary.piece(token)
                    reasoning, text = fold(output.decode(errors="ignore"))
                    end = min((text.index(stop) for stop in sampling.stop if stop in text), default=None)
                    reply = replace(reply, text=text[:end].rstrip(), reasoning=reasoning)
                    if end is not None:
                        return reply
                    written.append(token)
                    if token != guess:
                        break
                yield reply
                if left := sampling.max_tokens - len(written):
                    guesses = (
                        draft(asked, written)[: left - 1]
                        if self._can_draft and not sampling.temperature
                        else []
                    )
                    yield reading.up_to([*asked, *written, *guesses], 1 + len(guesses))
        return replace(reply, cut=sampling.max_tokens > 0)

    def choose(
        self, prompt: Prompt, choices: Sequence[str], is_urgent: bool
    ) -> Generator[Reading, None, Choice]:
        """Scores each choice up to its first token that no other choice shares."""
        space = " " if prompt.lead else ""
        spelled = [self._tokens(prompt.messages, prompt.lead + space + choice) for choice in choices]
        fork = min(shared_length(spelled[0], tokens) for tokens in spelled[1:])
        fork = min(fork, *(len(tokens) - 1 for tokens in spelled))
        self._require_room(max(map(len, spelled)))
        with self.prefixes.reading(is_urgent) as reading:
            yield from self._read(reading, prompt, spelled[0][:fork])
            first, read, scores = self._logprobs(reading.rows[0]), reading.count, []
            for tokens in spelled:
                score = float(first[tokens[fork]])
                distinct = max(shared_length(tokens, other) for other in spelled if other is not tokens)
                for position in range(fork + 1, min(distinct + 1, len(tokens))):
                    yield reading.up_to(tokens[:position])
                    score += float(self._logprobs(reading.rows[0])[tokens[position]])
                scores.append(score)
        starts = np.exp(np.array(scores) - max(scores))
        # "Cost" begins "Cost in total" too, and gets only what is left when that has had its share.
        longer = [
            [len(other) > len(own) and other[: len(own)] == own for other in spelled] for own in spelled
        ]
        weights = np.maximum(starts - np.array(longer) @ starts, 0)
        return Choice(dict(zip(choices, (weights / weights.sum()).tolist(), strict=True)), read)

    def _tokens(self, messages: Sequence[Message], lead: str = "") -> list[int]:
        tokens = self._template.tokens(messages, lead)
        return tokens if tokens[:1] == self._start else self._start + tokens

    def _fitted(self, prompt: Prompt, reserve: int) -> tuple[list[int], int]:
        """The prompt's tokens, less as many of the oldest exchanges as it takes to leave room for a reply."""
        fixed, history = prompt.messages[: prompt.public], prompt.messages[prompt.public :]
        # Several go at once, so that the next turns start alike and need not be read anew.
        last = len(history) - 1
        for dropped in (
            *range(0, last - DROPPED_AT_ONCE, DROPPED_AT_ONCE),
            *range(max(0, last - DROPPED_AT_ONCE), last + 1, 2),
        ):
            tokens = self._tokens(fixed + history[dropped:], prompt.lead)
            if len(tokens) + reserve <= self.prefixes.capacity:
                break
        self._require_room(len(tokens) + reserve)
        return tokens, dropped

    def _require_room(self, tokens: int) -> None:
        if tokens > self.prefixes.capacity:
            raise PsosError(
                "That is more text than the model can read at once. "
                "Add it to the library as a document, and ask about it there."
            )

    def _read(self, reading: Reading, prompt: Prompt, tokens: list[int]) -> Iterator[Reading]:
        # Cut from a rendering that holds no owner's text, so that none can reach the disk.
        fixed = prompt.messages[: prompt.public] if prompt.cached else ()
        blank = self._tokens([*fixed, Message("user", "")]) if fixed else []
        yield from self._saved.restore(reading, blank[: min(shared_length(blank, tokens), len(tokens) - 1)])
        yield reading.up_to(tokens)

    def _logprobs(self, row: int) -> NDArray[np.float32]:
        pointer = lc.llama_get_logits_ith(self.model.context, row)
        logits = np.ctypeslib.as_array(pointer, (self._vocabulary.size,))
        shifted: NDArray[np.float32] = logits - logits.max()
        shifted -= np.log(np.exp(shifted).sum())
        return shifted

    @contextmanager
    def _sampler(self, sampling: Sampling) -> Iterator[Any]:
        steps = []
        if sampling.grammar:
            steps.append(
                lc.llama_sampler_init_grammar(self._vocabulary.handle, sampling.grammar.encode(), b"root")
            )
            if not steps[0]:
                raise PsosError("The model was given a grammar that it cannot read.")
        if sampling.temperature:
            steps += [
                lc.llama_sampler_init_top_k(40),
                lc.llama_sampler_init_penalties(self._vocabulary.size, 64, 1.1, 0.0, 0.0),
                lc.llama_sampler_init_min_p(0.05, 1),
                lc.llama_sampler_init_temp(sampling.temperature),
                lc.llama_sampler_init_dist(lc.LLAMA_DEFAULT_SEED),
            ]
        else:
            steps.append(lc.llama_sampler_init_greedy())
        chain = lc.llama_sampler_chain_init(lc.llama_sampler_chain_default_params())
        for step in steps:
            lc.llama_sampler_chain_add(chain, step)
        try:
            yield chain
        finally:
            lc.llama_sampler_free(chain)
