"""Mailboxes in the mbox format, as Gmail's Takeout, Thunderbird and Apple Mail write them."""

import re
from email.message import EmailMessage
from itertools import islice, pairwise

from psos.text.counting import counted
from psos.vault.library.content import Content, Unreadable
from psos.vault.library.readers import limits, mail
from psos.vault.library.readers.characters import decode
from psos.vault.library.readers.draft import Draft

# Not every program escapes a line of the body that starts with "From ", so a time and a header must follow.
# The standard library's reader lacks that check, and reads only from a file.
_SEPARATOR = re.compile(rb"^From (?:[^\n]{0,300}\d\d:\d\d[^\n]{0,40}|\r?)\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
# Thunderbird's flag for a message that was deleted, and stays until the folder is compacted.
_EXPUNGED = 0x0008


def read(name: str, data: bytes) -> Content:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = decode(data).encode()
    data = data.removeprefix(b"\xef\xbb\xbf")
    separators = [found.span() for found in islice(_SEPARATOR.finditer(data), limits.MAX_MESSAGES + 1)]
    if not separators:
        raise Unreadable("This is not a mailbox: no message in it starts with a “From” line.")
    if len(separators) > limits.MAX_MESSAGES:
        raise Unreadable(
            f"The mailbox has more than the limit of {limits.MAX_MESSAGES:,} messages. Split it up."
        )
    draft, unread, days, damaged, unwanted = Draft(), list[str](), [], 0, 0
    for (_, start), (end, _) in pairwise([*separators, (len(data), 0)]):
        try:
            message = mail.parse(_ESCAPED.sub(rb"\1", data[start:end]))
            if _is_unwanted(message):
                unwanted += 1
                continue
            draft.heading(mail.header(message, "Subject") or "(no subject)", 1)
            unread += mail.write_message(draft, message)
            days.append(mail.sent(message))
        except (
            Unreadable,
            ValueError,
            LookupError,
            AttributeError,
            TypeError,
            OverflowError,
            RecursionError,
        ):
            damaged += 1  # the standard library's parser raises all of these
    warnings = (
        f"{counted(damaged, 'damaged message')} could not be read in full." if damaged else "",
        f"Left out as deleted or spam: {counted(unwanted, 'message')}." if unwanted else "",
        mail.about_attachments(unread),
    )
    return draft.content("", max(filter(None, days), default=None), " ".join(filter(None, warnings)))


def _is_unwanted(message: EmailMessage) -> bool:
    status = mail.header(message, "X-Mozilla-Status")
    labels = {label.strip() for label in mail.header(message, "X-Gmail-Labels").split(",")}
    return bool(
        labels & {"Spam", "Trash"} or (re.fullmatch("[0-9a-f]{4}", status) and int(status, 16) & _EXPUNGED)
    )
