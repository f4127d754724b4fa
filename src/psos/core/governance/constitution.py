"""The owner's constitution: rules that code enforces, guidance that reaches the model, and consent."""

import re
import tomllib
from datetime import time
from enum import StrEnum
from typing import Annotated, Self

import tomli_w
from pydantic import AfterValidator, Field, ValidationError

from psos.core.governance.budgets import Amounts
from psos.core.governance.patterns import whole_path
from psos.errors import PsosError
from psos.records import Record

MAX_GUIDANCE_CHARS = 400
MAX_CHARS = 200_000
HOURS = re.compile(r"(\d\d?)(?:[:.](\d\d))?\s*(?:-|–|to)\s*(\d\d?)(?:[:.](\d\d))?")


class Purpose(StrEnum):
    ANSWERS = "answers"
    TASKS = "tasks"
    WRITING = "writing"
    MEMORY = "memory"
    LEARNING = "learning"
    PRACTICE = "practice"  # by which agents improve
    SENDING = "sending"  # by mail, or in a task that uses the web
    SERVER = "server"  # the owner's own model server, which no domain has unless they grant it


def _place(typed: str) -> str:
    path = whole_path(typed.strip())
    if not path.is_absolute():
        raise ValueError(f"“{typed}” must be a whole path, such as ~/Documents")
    return str(path.resolve())


def _pattern(typed: str) -> str:
    name = typed.strip().rstrip("/\\")
    return _place(typed) if name in ("", "~") or "/" in name or "\\" in name else name


def host_pattern(typed: str) -> str:
    if not (found := re.fullmatch(r"(?:https?://)?((?:\*\.)?[\w.-]+)(?::\d+)?/?", typed.strip().lower())):
        raise ValueError(f"“{typed}” is not a host, such as example.org or *.example.org")
    return found[1]


def _recipient(typed: str) -> str:
    if not re.fullmatch(r"[^\s@,]+@[\w.-]+", typed := typed.strip().lower()):
        raise ValueError(f"“{typed}” is not an address, such as anna@example.org or *@example.org")
    return typed


def _hours(typed: str) -> str:
    if not typed.strip():
        return ""
    if not (found := HOURS.fullmatch(typed.strip())) or max(int(found[1]), int(found[3])) > 24:
        raise ValueError(f"“{typed}” is not a span of hours, such as 08:00-20:00")
    start, end = (time(int(found[at]) % 24, int(found[at + 1] or 0)) for at in (1, 3))
    return "" if start == end else f"{start:%H:%M}-{end:%H:%M}"


Place = Annotated[str, AfterValidator(_place)]
Tool = Annotated[str, AfterValidator(lambda typed: typed.strip().lower())]


class Rules(Record):
    folders: tuple[Place, ...] = Field(
        default=(), title="Work only in these folders", description="Empty: any folder that you hand over."
    )
    closed: tuple[Annotated[str, AfterValidator(_pattern)], ...] = Field(
        default=(".env", ".env.*", ".ssh", ".gnupg", ".aws", ".netrc", "id_rsa*", "*.pem", "*.kdbx"),
        title="Never read or change",
        description="Folders, or names such as *.pem.",
    )
    read_only: tuple[Annotated[str, AfterValidator(_pattern)], ...] = Field(
        default=(), title="Read, but never change", description="Folders, or names such as *.pdf."
    )
    tools_off: tuple[Tool, ...] = Field(default=(), title="Never use these tools")
    tools_ask: tuple[Tool, ...] = Field(default=(), title="Always ask before these tools act")
    hosts: tuple[Annotated[str, AfterValidator(host_pattern)], ...] = Field(
        default=(), title="Listed hosts", description="From level 3, fetched without asking."
    )
    recipients: tuple[Annotated[str, AfterValidator(_recipient)], ...] = Field(
        default=(), title="Granted recipients", description="At level 4, mailed without asking."
    )
    hours: Annotated[str, AfterValidator(_hours)] = Field(
        default="", title="Act only in these hours", description="Such as 08:00-20:00. Empty: at any hour."
    )
    most_files: int = Field(default=200, ge=0, title="Ask before changing more files than this at once")
    per_task: Amounts = Field(
        default=Amounts(minutes=30, tokens=40_000, steps=30, storage_mb=2000, network_mb=50),
        title="Budget for one task",
    )
    per_day: Amounts = Field(
        default=Amounts(minutes=480, tokens=2_000_000, steps=2000, storage_mb=10_000, network_mb=1000),
        title="Budget for one day",
    )

    def within_hours(self, now: time) -> bool:
        if not self.hours:
            return True
        start, end = map(time.fromisoformat, self.hours.split("-"))
        return start <= now < end if start < end else not end <= now < start


class Guidance(Record):
    values: str = Field(
        default="Be honest and brief.", max_length=MAX_GUIDANCE_CHARS, title="What matters to me"
    )
    goals: str = Field(default="", max_length=MAX_GUIDANCE_CHARS, title="What I am working toward")
    never: str = Field(default="", max_length=MAX_GUIDANCE_CHARS, title="What agents must never do")
    trades: str = Field(default="", max_length=MAX_GUIDANCE_CHARS, title="What may be traded for what")

    def __str__(self) -> str:
        said = [f"{Guidance.model_fields[name].title}: {text.strip()}" for name, text in self if text.strip()]
        return " ".join(["The owner says:", *said]) if said else ""


class Constitution(Record):
    rules: Rules = Rules()
    guidance: Guidance = Guidance()
    consent: dict[Annotated[str, AfterValidator(str.lower)], tuple[Purpose, ...]] = Field(
        default_factory=dict
    )

    @classmethod
    def of(cls, parts: dict[str, object]) -> Self:
        """From an editor or a file. What is left out keeps its default, also inside a budget."""
        if isinstance(rules := parts.get("rules"), dict):
            budgets = {
                name: dict(getattr(Rules(), name)) | rules[name]
                for name in ("per_task", "per_day")
                if isinstance(rules.get(name), dict)
            }
            parts = parts | {"rules": rules | budgets}
        try:
            return cls.model_validate(parts)
        except ValidationError as error:
            first = error.errors()[0]
            problem = "there is no such clause" if first["type"] == "extra_forbidden" else first["msg"]
            where = ".".join(part for part in first["loc"] if isinstance(part, str))
            raise PsosError(f"{where}: {problem.removeprefix('Value error, ')}.") from None

    @classmethod
    def from_toml(cls, text: str) -> Self:
        if len(text) > MAX_CHARS:
            raise PsosError(f"A constitution has up to {MAX_CHARS:,} characters.")
        try:
            return cls.of(tomllib.loads(text))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise PsosError(f"That is not TOML, as `psos constitution show` prints it: {error}") from None

    def as_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(mode="json"), multiline_strings=True)

    def purposes(self, domain: str, compartment: bool) -> tuple[Purpose, ...]:
        withheld = (Purpose.SERVER, Purpose.SENDING) if compartment else (Purpose.SERVER,)
        return self.consent.get(domain, tuple(purpose for purpose in Purpose if purpose not in withheld))
