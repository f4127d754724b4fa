from datetime import date

import pytest

from psos.vault.library.content import Unreadable
from psos.vault.library.readers import limits
from psos.vault.library.readers.formats import read

TAKEOUT, THUNDERBIRD = "From 1790123@xxx Fri Mar 01 10:00:00 +0000 2024", "From - Fri Mar  1 10:00:00 2024"
MESSAGES = (
    "From: mill@example.org\nDate: Fri, 1 Mar 2024 10:00:00 +0000\nSubject: =?utf-8?q?Caf=C3=A9?=\n"
    "Content-Transfer-Encoding: quoted-printable \n\n12 =E2=82=AC\n\n>From May on.\n\nFrom 10:00 we open.",
    "X-Mozilla-Status: 0009\nSubject: Deleted\n\nGone.",
    "X-Gmail-Labels: Spam,Unread\nSubject: Prize\n\nYou won.",
    "Date: someday\nContent-Type: text/html\n\n<p>Thanks.</p>",
)


def mailbox(separator, messages=MESSAGES):
    return "".join(f"{separator}\n{message}\n\n" for message in messages).encode()


@pytest.mark.parametrize(
    ("name", "separator"), [("All mail.mbox", TAKEOUT), ("Inbox", THUNDERBIRD), ("Sent", "From ")]
)
def test_each_message_is_read_with_its_headers(name, separator):
    content = read(name, mailbox(separator))
    assert content.text.startswith(
        "# Café\n\nFrom: mill@example.org\nDate: Fri, 01 Mar 2024 10:00:00 +0000\nSubject: Café\n\n"
        "12 €\n\nFrom May on.\n\nFrom 10:00 we open.\n\n# (no subject)\n\n"
    )
    assert content.text.endswith("Thanks.")
    assert (content.written, content.warning) == (
        date(2024, 3, 1),
        "Left out as deleted or spam: 2 messages.",
    )
    assert read(name, mailbox(separator).replace(b"\n", b"\r\n")) == content


def test_a_damaged_message_costs_only_itself():
    content = read(
        "a.mbox", mailbox(TAKEOUT, ("Subject: Noise\n\n" + "\x01\x02" * 50, "Subject: Rent\n\nDue."))
    )
    assert content.text.endswith("Due.")
    assert "1 damaged message" in content.warning


def test_no_mailbox_or_too_large_a_one_is_named(monkeypatch):
    with pytest.raises(Unreadable, match="not a mailbox"):
        read("a.mbox", b"Dear all")
    monkeypatch.setattr(limits, "MAX_MESSAGES", 3)
    with pytest.raises(Unreadable, match="limit of 3 messages"):
        read("a.mbox", mailbox(TAKEOUT))
