"""What the host may ask of the model worker, and what comes back."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Literal

from psos.errors import PsosError


class WorkerFailed(PsosError):
    """Through no fault of the job's."""


class Role(StrEnum):
    CHAT = "chat"
    EMBEDDING = "embedding"
    RERANKING = "reranking"
    READING = "reading"
    SEARCH = "search"  # if there is one, it embeds the library. All else stays fitted to the usual embedder.


class Priority(IntEnum):
    OWNER = 0
    TASK = 1
    BACKGROUND = 2


@dataclass(frozen=True)
class ModelFile:
    path: Path
    gpu: bool = True  # offload where the build and the machine allow


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Prompt:
    program: str
    messages: tuple[Message, ...]
    lead: str = ""  # words put into the model's mouth
    public: int = 0  # how many of the first messages are the program's own
    cached: bool = True  # those hold none of the owner's text, and so may be kept on disk


@dataclass(frozen=True)
class Sampling:
    max_tokens: int = 64
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    grammar: str = ""  # GBNF
    only_read: bool = False  # nothing is written


@dataclass(frozen=True)
class Generate:
    model: ModelFile
    prompt: Prompt
    sampling: Sampling


@dataclass(frozen=True)
class Choose:
    model: ModelFile
    prompt: Prompt
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Embed:
    model: ModelFile
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Rerank:
    model: ModelFile
    query: str
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Point:
    model: ModelFile
    question: str
    texts: tuple[str, ...]


Job = Generate | Choose | Embed | Rerank | Point


@dataclass(frozen=True)
class Span:
    """Where a reader finds the answer in one text."""

    start: int
    end: int
    margin: float  # in logits, over the text holding no answer at all


@dataclass(frozen=True)
class Reply:
    text: str
    logprobs: tuple[float, ...] = ()  # of each token written, the one that ended the reply included
    prompt_tokens: int = 0  # read for this reply, so without the cached prefix
    reasoning: str = ""
    cut: bool = False  # it ran into `max_tokens`
    dropped: int = 0  # old messages left out so that the prompt fits


@dataclass(frozen=True)
class Choice:
    probabilities: dict[str, float]
    prompt_tokens: int = 0

    @property
    def best(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


@dataclass(frozen=True)
class Order:
    """From the host. One without a job cancels the job of that number."""

    number: int
    job: Job | None = None
    priority: Priority = Priority.OWNER


@dataclass(frozen=True)
class Report:
    """From the worker."""

    number: int
    kind: Literal["partial", "result", "error", "failure"]
    value: object
