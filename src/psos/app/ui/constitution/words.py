"""A constitution in the owner's words: what differs between two, and what is wrong with a draft."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from psos.core.governance.budgets import Amounts
from psos.core.governance.constitution import Constitution, Guidance, Purpose, Rules
from psos.errors import PsosError

FIELDS = Rules.model_fields | Guidance.model_fields | Amounts.model_fields
PURPOSES = {
    Purpose.ANSWERS: "Answers",
    Purpose.TASKS: "Tasks",
    Purpose.WRITING: "Writing help",
    Purpose.MEMORY: "Memory",
    Purpose.LEARNING: "Learning",
    Purpose.PRACTICE: "Improving",
    Purpose.SENDING: "Mail and web",
    Purpose.SERVER: "Your server",
}
Domains = Mapping[str, bool]  # whether each is a compartment


@dataclass(frozen=True)
class Difference:
    clause: str
    dropped: tuple[str, ...]
    added: tuple[str, ...]


def title(name: str) -> str:
    return FIELDS[name].title or name


def checked(parts: dict[str, object]) -> Constitution:
    """A fault is named by its clause's title."""
    try:
        return Constitution.of(parts)
    except PsosError as error:
        where, _, problem = str(error).partition(": ")
        titles = [title(name) for name in where.split(".") if name in FIELDS]
        raise PsosError(f"{', '.join(titles) or where}: {problem}") from None


def compared(old: Constitution, new: Constitution, domains: Domains) -> list[Difference]:
    domains = dict.fromkeys(old.consent | new.consent, False) | dict(domains)
    before, after = dict(_clauses(old, domains)), dict(_clauses(new, domains))
    found = (
        Difference(
            clause,
            tuple(entry for entry in before[clause] if entry not in after[clause]),
            tuple(entry for entry in after[clause] if entry not in before[clause]),
        )
        for clause in after
    )
    return [difference for difference in found if difference.dropped or difference.added]


def _clauses(constitution: Constitution, domains: Domains) -> Iterator[tuple[str, tuple[str, ...]]]:
    for name, value in constitution.rules:
        if isinstance(value, Amounts):
            yield from ((f"{title(name)}: {title(what).lower()}", _entries(amount)) for what, amount in value)
        else:
            yield title(name), _entries(value)
    for domain, compartment in domains.items():
        purposes = constitution.purposes(domain, compartment)
        yield f"The {domain} domain may be used for", tuple(PURPOSES[purpose] for purpose in purposes)
    for name, text in constitution.guidance:
        yield f"Guidance: {title(name)}", _entries(text)


def _entries(value: tuple[str, ...] | str | float) -> tuple[str, ...]:
    if isinstance(value, tuple):
        return value
    if isinstance(value, str):
        return (value,) if value else ()
    return (f"{value:,}".removesuffix(".0"),)
