"""Turns messages into tokens through the model's own chat template, so that text can never forge a role."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from psos.core.inference.jobs import Message
from psos.errors import PsosError

# The template sees these stand-ins, never the text itself.
STAND_IN = "\ue000{}\ue001"
STAND_INS = re.compile("\ue000([0-9]+)\ue001")


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


class ChatTemplate:
    def __init__(
        self,
        source: str,
        markers: Mapping[str, int],
        tokenize: Callable[[str], list[int]],
        bos: str,
        eos: str,
    ) -> None:
        self._markers, self._tokenize = markers, tokenize
        longest_first = sorted(markers, key=len, reverse=True)
        self._marker = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
        jinja = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        jinja.filters["tojson"] = lambda value, **options: json.dumps(value, ensure_ascii=False)
        jinja.globals.update(
            bos_token=bos,
            eos_token=eos,
            enable_thinking=False,
            raise_exception=_refuse,
            strftime_now=lambda pattern: datetime.now().astimezone().strftime(pattern),
        )
        # These tags mark the trained part of a conversation, and mean nothing when it is rendered.
        source = re.sub(r"\{%-?\s*(end)?generation\s*-?%\}", "", source)
        try:
            self._template = jinja.from_string(source)
        except TemplateError as error:
            raise PsosError(f"This model's chat template cannot be read: {error}") from error
        self._has_system_role = self._shows_system_message()

    def tokens(self, messages: Sequence[Message], lead: str = "") -> list[int]:
        if not self._has_system_role and messages[0].role == "system":
            system, first, *rest = messages
            messages = [Message("user", f"{system.text}\n\n{first.text}"), *rest]
        try:
            frame = self._frame([message.role for message in messages])
        except (TemplateError, TypeError) as error:
            raise PsosError(f"This model's chat template refused the conversation: {error}") from error
        if frame.rstrip().endswith("<think>"):  # short answers have no room for reasoning
            frame += "</think>\n\n"
        texts = [*(message.text for message in messages), lead]
        tokens = []
        for index, part in enumerate(self._marker.split(frame + STAND_IN.format(len(messages)))):
            if index % 2:
                tokens.append(self._markers[part])
            else:
                tokens += self._plain(STAND_INS.sub(lambda match: texts[int(match[1])], part))
        return tokens

    def _frame(self, roles: Sequence[str]) -> str:
        messages = [{"role": role, "content": STAND_IN.format(index)} for index, role in enumerate(roles)]
        return self._template.render(messages=messages, add_generation_prompt=True)

    def _shows_system_message(self) -> bool:
        try:
            return STAND_IN.format(0) in self._frame(["system", "user"])
        except (TemplateError, TypeError):
            return False

    def _plain(self, text: str) -> list[int]:
        # llama.cpp matches user-defined tokens even in plain text, so no marker reaches it in one piece.
        cuts = [0, *(match.start() + 1 for match in self._marker.finditer(text)), len(text)]
        return [
            token for start, end in pairwise(cuts) if start < end for token in self._tokenize(text[start:end])
        ]
