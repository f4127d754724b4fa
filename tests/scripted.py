"""A stand-in for the model worker, whose answers a test writes down in advance."""

import re
import threading
import zlib

import numpy as np
import platformdirs

from psos.core.inference.fits import Fits
from psos.core.inference.jobs import (
    Choice,
    Choose,
    Embed,
    Generate,
    Point,
    Priority,
    Reply,
    Rerank,
    Role,
    Span,
)
from psos.core.inference.models import Installed
from psos.text.terms import terms

LITTLE_WORDS = set(
    terms("a an the of is are was what who when where how much many did do does i my in on to for")
)


def content(text):
    return set(terms(text)) - LITTLE_WORDS


def program_of(job):
    return job.prompt.program


class ScriptedEngine:
    """Embeds and reranks by shared words. The reader points at the first of `spans` that a text holds."""

    fits = Fits(
        platformdirs.user_cache_path("psos") / "test-fits"
    )  # the real ones, which take seconds to make

    together, is_loaded = 1, True

    def __init__(self):
        self.spans = []
        self.replies = {}  # by program: a text, or a list of texts that are used in turn
        self.choices = {}
        self.jobs = []
        self.pause_after_words = None
        self.paused = threading.Event()

    def prompts(self, program):
        chat = [job for job in self.jobs if isinstance(job, Generate | Choose) and program_of(job) == program]
        return [job.prompt for job in chat if isinstance(job, Choose) or job.sampling.max_tokens]

    def run(self, job, watch, priority=Priority.OWNER, on_partial=None):
        watch.check()
        self.jobs.append(job)
        match job:
            case Embed():
                return np.array([self._vector(text) for text in job.texts])
            case Rerank():
                asked = content(job.query)
                return np.array(
                    [19 * len(asked & content(text)) / (len(asked) or 1) - 10 for text in job.texts]
                )
            case Point():
                return [self._span(text) for text in job.texts]
            case Choose():
                best = self.choices.get(program_of(job), job.choices[0])
                return Choice({c: 0.9 if c == best else 0.1 / (len(job.choices) - 1) for c in job.choices}, 5)
        return self._generate(job, watch, on_partial)

    def close(self):
        pass

    def _vector(self, text):
        vector = np.full(512, 1e-4, np.float32)
        for term in terms(text):
            vector[zlib.crc32(term.encode()) % 512] += 0.4 if term in LITTLE_WORDS else 1
        return vector / np.linalg.norm(vector)

    def _span(self, text):
        for span in self.spans:
            if span in text:
                return Span(text.rindex(span), text.rindex(span) + len(span), 15.0)
        return Span(len(text) - 1, len(text), -20.0)

    def _generate(self, job, watch, on_partial):
        if not job.sampling.max_tokens:
            return Reply("")
        reply = self.replies.get(program_of(job))
        if reply is None:
            reply = next((span for span in self.spans if span in job.prompt.messages[-1].text), "")
        text = reply.pop(0) if isinstance(reply, list) else reply
        for count, word in enumerate(re.finditer(r"\S+", text), 1):
            if on_partial:
                on_partial(Reply(text[: word.end()]))
            while count == self.pause_after_words:
                self.paused.set()
                watch.check()
                threading.Event().wait(0.01)
        return Reply(text, (-0.05,), 20)


def install_models(host):
    host.places.models.mkdir(exist_ok=True)
    for role in set(Role) - {Role.SEARCH}:
        path = host.places.models / f"scripted-{role}.gguf"
        path.write_text(role)
        host.doors.models.activate(Installed.of(path.stem, role, path))
