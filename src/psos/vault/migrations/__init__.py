"""The history of each kind of store, as numbered SQL scripts. A released script never changes."""

from pathlib import Path


def _scripts(kind: str) -> tuple[str, ...]:
    return tuple(
        file.read_text(encoding="utf-8") for file in sorted((Path(__file__).parent / kind).glob("*.sql"))
    )


SYSTEM = _scripts("system")
DOMAIN = _scripts("domain")
