"""A prompt program: the only way to put words before a chat model."""

from collections.abc import Mapping, Sequence
from string import Template

from pydantic import Field
from rapidfuzz.distance import Indel

from psos.core.inference.jobs import Message, Prompt, Sampling
from psos.records import Record
from psos.text.terms import terms

SHOWN_AS_CHAT = 4
ALIKE = 0.6  # the share of their words, in order, that a request and its precedent have in common


class Segment(Record):
    name: str
    text: str
    protected: bool = False  # no later version may change it


class Example(Record):
    given: dict[str, str]
    reply: str
    # It is shown only to a request like its own. Digests of examples that are none do not mention it.
    is_precedent: bool = Field(default=False, exclude_if=lambda is_one: not is_one)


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
        standing = [example for example in self.examples if not example.is_precedent]
        shown = [self._spelled(example) for example in standing]
        if self.compact:
            listed, shown = shown[:-SHOWN_AS_CHAT], shown[-SHOWN_AS_CHAT:]
            system += "".join(
                f"\n{said} => {e.reply}" for (said, _), e in zip(listed, standing, strict=False)
            )
        examples = [message for exchange in shown for message in _exchange(*exchange)]
        before = (*map(self._spelled, self._precedent(values)), *history)
        earlier = [message for exchange in before for message in _exchange(*exchange)]
        messages = (
            Message("system", system),
            *examples,
            *earlier,
            Message("user", request.substitute(values)),
        )
        # Guidance is the owner's text, so a prompt that holds it is never cached on disk.
        return Prompt(name, messages, self.lead, 1 + len(examples), cached=not (guidance or self.private))

    def _precedent(self, values: Mapping[str, str]) -> list[Example]:
        """The one most like the request, if any is."""
        if not (precedents := [example for example in self.examples if example.is_precedent]):
            return []
        asked = _wording(values)
        likeness = [Indel.normalized_similarity(asked, _wording(each.given)) for each in precedents]
        return [precedents[likeness.index(max(likeness))]] if max(likeness) >= ALIKE else []

    def _spelled(self, example: Example) -> tuple[str, str]:
        return Template(self.request).substitute(example.given), self._led(example.reply)

    def _led(self, reply: str) -> str:
        return self.lead + reply if self.lead[-1:] in ("", "\n") else f"{self.lead} {reply}"

    def sampling(self, grammar: str = "") -> Sampling:
        return Sampling(self.max_tokens, self.temperature, self.stop, grammar)


def _wording(values: Mapping[str, str]) -> list[str]:
    """One figure is as good as another."""
    return ["0" if term.isdigit() else term for name in sorted(values) for term in terms(values[name])]


def _exchange(said: str, replied: str) -> tuple[Message, Message]:
    return Message("user", said), Message("assistant", replied)
