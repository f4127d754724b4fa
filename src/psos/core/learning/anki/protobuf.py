"""Reads the few fields of Anki's protocol buffers that are needed, by number, with no generated code."""

import io
from collections import defaultdict

VARINT, DELIMITED = 0, 2
FIXED_SIZES = {1: 8, 5: 4}


class Message:
    """Raises `ValueError` if it is malformed. Of a field that is there twice, the last counts."""

    def __init__(self, data: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._parts: dict[int, list[bytes]] = defaultdict(list)
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            field, wire = divmod(_varint(stream), 8)
            if wire == VARINT:
                self._numbers[field] = _varint(stream)
                continue
            size = _varint(stream) if wire == DELIMITED else FIXED_SIZES.get(wire, -1)
            if not 0 <= size <= len(data) - stream.tell():
                raise ValueError("malformed field")
            self._parts[field].append(stream.read(size))

    def optional(self, field: int) -> int | None:
        return self._numbers.get(field)

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def numbers(self, field: int) -> list[int]:
        packed = b"".join(self._parts[field])
        stream, found = io.BytesIO(packed), []
        while stream.tell() < len(packed):
            found.append(_varint(stream))
        return found

    def text(self, field: int) -> str:
        return b"".join(self._parts[field][-1:]).decode()

    def messages(self, field: int) -> list["Message"]:
        return [Message(part) for part in self._parts[field]]


def _varint(stream: io.BytesIO) -> int:
    """As a signed number of 64 bits."""
    value = 0
    for shift in range(0, 70, 7):
        if not (byte := stream.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return (value + 2**63) % 2**64 - 2**63
    raise ValueError("malformed number")
