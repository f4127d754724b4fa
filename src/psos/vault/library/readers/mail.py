"""E-mail messages."""

import email
import email.policy
from collections.abc import Iterator
from datetime import date
from email.message import EmailMessage
from typing import cast

from psos.text.counting import listed
from psos.vault.library.content import Content
from psos.vault.library.readers import plain, web
from psos.vault.library.readers.characters import decode, one_line
from psos.vault.library.readers.draft import Draft

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")


def read(name: str, data: bytes) -> Content:
    # Only an editor puts a byte-order mark on a message, and the parser would take its headers for text.
    if data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):
        data = decode(data).encode()
    message, draft = parse(data), Draft()
    unread = list(write_message(draft, message))
    return draft.content(header(message, "Subject"), sent(message), about_attachments(unread))


def parse(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data, policy=email.policy.default)


def about_attachments(unread: list[str]) -> str:
    names = listed(unread, 10)
    return f"Attachments were not read: {names}. Save them and add them as files." if unread else ""


def write_message(draft: Draft, message: EmailMessage) -> Iterator[str]:
    """Yields the names of the parts that are not read."""
    draft.paragraph("\n".join(f"{name}: {value}" for name in _HEADERS if (value := header(message, name))))
    yield from _write_part(draft, message)


def _write_part(draft: Draft, part: EmailMessage) -> Iterator[str]:
    kind = part.get_content_type()
    inner = cast("list[EmailMessage]", part.get_payload()) if part.is_multipart() else []
    if kind == "message/rfc822" and inner:
        yield from write_message(draft, inner[0])
    elif kind == "multipart/alternative" and inner:
        # The last is the one that mail programs show. The plain one is often a mere pointer to it.
        readable = [choice for choice in inner if choice.get_body(("html", "plain")) is not None]
        yield from _write_part(draft, (readable or inner)[-1])
    elif inner:
        for child in inner:
            yield from _write_part(draft, child)
    elif kind == "text/html" and not part.is_attachment():
        web.write(draft, _text(part))
    elif (kind == "text/plain" or kind.startswith("multipart/")) and not part.is_attachment():
        plain.write(draft, _unflowed(part))
    elif not _is_decoration(part):
        yield one_line(part.get_filename() or f"one of type {kind}")


def _is_decoration(part: EmailMessage) -> bool:
    logo = part.get_content_maintype() == "image" and "Content-ID" in part and not part.is_attachment()
    return logo or part.get_content_subtype() in _SIGNATURES


def _text(part: EmailMessage) -> str:
    # With a space after its name, the standard library leaves the body encoded.
    if encoding := part.get("Content-Transfer-Encoding"):
        part.replace_header("Content-Transfer-Encoding", encoding.cte)
    return decode(cast("bytes", part.get_payload(decode=True)), part.get_content_charset())


def _unflowed(part: EmailMessage) -> str:
    """In flowed text (RFC 3676), a space at the end of a line marks it as wrapped."""
    text = _text(part)
    if str(part.get_param("format")).lower() != "flowed":
        return text
    joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
    lines = (line.removeprefix(" ") for line in text.split("\n"))
    return "".join(
        line[:-1] + joint if line.endswith(" ") and not line.startswith((">", "-- ")) else line + "\n"
        for line in lines
    )


def header(message: EmailMessage, name: str) -> str:
    try:
        return one_line(str(message.get(name, "")))
    except (AttributeError, IndexError, ValueError):  # the standard library's parser fails on some addresses
        return one_line(next(value for key, value in message.raw_items() if key.lower() == name.lower()))


def sent(message: EmailMessage) -> date | None:
    moment = getattr(message["Date"], "datetime", None)
    return moment.date() if moment else None
