"""A prompt program: the only way to put words before a chat model."""

from collections.abc import Mapping, Sequence
from string import Template

from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.records import Record

SHOWN_AS_CHAT = 4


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
    guided: bool = False  # the constitution's guidance is added, as a protected segment
    compact: bool = False  # most examples are listed in one message, which takes fewer tokens
    private: bool = False  # it has learned from the owner's text

    @property
    def names(self) -> list[str]:
        return Template(self.request).get_identifiers()

    def render(
        self,
        name: str,
        values: Mapping[str, str],
        history: Sequence[tuple[str, str]] = (),
        guidance: str = "",
    ) -> Prompt:
        request = Template(self.request)
        system = " ".join(filter(None, [*(segment.text for segment in self.segments), guidance]))
        shown = [(request.substitute(e.given), self._led(e.reply)) for e in self.examples]
        if self.compact:
            listed, shown = shown[:-SHOWN_AS_CHAT], shown[-SHOWN_AS_CHAT:]
            system += "".join(
                f"\n{said} => {e.reply}" for (said, _), e in zip(listed, self.examples, strict=False)
            )
        examples = [message for exchange in shown for message in _exchange(*exchange)]
        earlier = [message for exchange in history for message in _exchange(*exchange)]
        messages = (
            Message("system", system),
            *examples,
            *earlier,
            Message("user", request.substitute(values)),
        )
        # Guidance is the owner's text, so a prompt that holds it is never cached on disk.
        return Prompt(name, messages, self.lead, 1 + len(examples), cached=not (guidance or self.private))

    def _led(self, reply: str) -> str:
        return self.lead + reply if self.lead[-1:] in ("", "\n") else f"{self.lead} {reply}"

    def sampling(self, grammar: str = "") -> Sampling:
        return Sampling(self.max_tokens, self.temperature, self.stop, grammar)


def _exchange(said: str, replied: str) -> tuple[Message, Message]:
    return Message("user", said), Message("assistant", replied)
