"""A chain as a JSON file that anyone can read. Whatever is read is refused as early as it can be."""

import json
import re
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from psos.core.lineages.chain import MOST_RELEASES, Chain, Refused, Sealed, canonical
from psos.errors import PsosError
from psos.records import Record

FORMAT = "psos lineage 1"
SUFFIX = ".lineage"
MOST_BYTES = 8 * 2**20
MOST_DEPTH = 16
MOST_BRACKETS = 500_000
# It also takes a string that never ends, and so never has to go back.
STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?', re.DOTALL)
NOT_ONE = "It is not a lineage file, or it was altered or cut short."


class _Entry(Record):
    release: dict[str, Any]
    signature: Annotated[str, Field(pattern="^[0-9a-f]{128}$")]


class _File(Record):
    format: Literal["psos lineage 1"]
    key: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    releases: Annotated[list[_Entry], Field(min_length=1)]


def encoded(chain: Chain) -> bytes:
    releases = [{"release": json.loads(each.body), "signature": each.signature} for each in chain.sealed]
    text = json.dumps({"format": FORMAT, "key": chain.public_key, "releases": releases}, indent=1)
    if len(data := f"{text}\n".encode()) > MOST_BYTES:
        raise PsosError("This lineage has outgrown its file. Clone the agent to begin another.")
    return data


def decoded(data: bytes) -> Chain:
    """Whole, and signed by the key that it names. Whether that key is trusted is another matter."""
    if len(data) > MOST_BYTES:
        raise Refused(f"It is oversized: a lineage file has up to {MOST_BYTES // 2**20} MB.")
    try:
        _require_shallow(text := data.decode(json.detect_encoding(data)))
        file = _File.model_validate(json.loads(text, object_pairs_hook=_once_each))
    except (ValueError, ValidationError):
        raise Refused(NOT_ONE) from None
    if len(file.releases) > MOST_RELEASES:
        raise Refused(f"It is oversized: a lineage has up to {MOST_RELEASES} releases.")
    sealed = tuple(Sealed(body=canonical(each.release), signature=each.signature) for each in file.releases)
    return Chain(public_key=file.key, sealed=sealed).verified()


def read(path: Path) -> Chain:
    try:
        if not path.is_file():  # reading a pipe might never end
            raise PsosError(f"There is no file “{path}”.")
        with path.open("rb") as file:
            return decoded(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise PsosError(f"The lineage file cannot be read: {error.strerror}.") from None


def _require_shallow(text: str) -> None:
    bare = STRING.sub("", text)
    if sum(map(bare.count, "[]{}")) > MOST_BRACKETS:
        raise Refused("It is oversized or nested too deeply: it has more parts than any lineage.")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    if max(depths, default=0) > MOST_DEPTH:
        raise Refused(f"It is nested too deeply: a lineage file has up to {MOST_DEPTH} levels.")


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A field that is given twice would show a reader one value, and sign another."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a field is repeated")
    return fields
