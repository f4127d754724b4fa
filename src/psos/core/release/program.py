"""A prompt program: the only way to put words before a chat model."""

from collections.abc import Mapping, Sequence
from string import Template

from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.records import Record


class Segment(Record):
    name: str
    text: str
    protected: bool = False  # no later version may change it


class Example(Record):
    given: dict[str, str]
    reply: str


class Program(Record):
    version: int
    segments: tuple[Segment, ...]
    request: str  # with a $name for each value
    examples: tuple[Example, ...] = ()
    lead: str = ""
    max_tokens: int = 64
    temperature: float = 0.0
    stop: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return Template(self.request).get_identifiers()

    def render(self, name: str, values: Mapping[str, str], history: Sequence[tuple[str, str]] = ()) -> Prompt:
        request = Template(self.request)
        fixed = [Message("system", " ".join(segment.text for segment in self.segments))]
        for example in self.examples:
            fixed += _exchange(request.substitute(example.given), f"{self.lead} {example.reply}".lstrip())
        earlier = [message for exchange in history for message in _exchange(*exchange)]
        return Prompt(
            name, (*fixed, *earlier, Message("user", request.substitute(values))), self.lead, len(fixed)
        )

    def sampling(self, grammar: str = "") -> Sampling:
        return Sampling(self.max_tokens, self.temperature, self.stop, grammar)


def _exchange(said: str, replied: str) -> tuple[Message, Message]:
    return Message("user", said), Message("assistant", replied)
