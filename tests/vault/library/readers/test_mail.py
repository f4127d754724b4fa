from datetime import date
from email.message import EmailMessage

from psos.vault.library.readers.formats import read

HEADERS = (
    b"From: =?utf-8?q?J=C3=BCrgen?= <j@a.example>\r\nTo: ben@a.example\r\nX-Spam: no\r\n"
    b"Date: Fri, 01 Mar 2024 23:30:00 -0500\r\nSubject: =?iso-8859-1?q?Caf=E9?=\r\n"
)


def body_of(data):
    return read("a.eml", bytes(data)).text.partition("\n\n")[2]


def message(subject="Rent"):
    mail = EmailMessage()
    mail["Subject"] = subject
    return mail


def test_quoted_printable_and_encoded_headers_read_as_they_are_shown():
    kind = b"Content-Type: text/plain; charset=iso-8859-1\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    content = read("a.eml", HEADERS + kind + b"\r\nM=FCller asks for 12 =80 a mon=\r\nth.\r\n")
    assert content.text == (
        "From: Jürgen <j@a.example>\nTo: ben@a.example\nDate: Fri, 01 Mar 2024 23:30:00 -0500\n"
        "Subject: Café\n\nMüller asks for 12 € a month."
    )
    assert (content.title, content.written) == ("Café", date(2024, 3, 1))


def test_html_mail_is_read_once_and_without_markup():
    only, both = message(), message()
    only.set_content("<style>p {}</style><p>Rent is <b>due</b>.", subtype="html")
    both.set_content("See the HTML part.")
    both.add_alternative("<p>Rent is due.", subtype="html")
    assert body_of(only) == body_of(both) == "Rent is due."


def test_attachments_are_named_and_forwarded_mail_is_read():
    inner, mail = message("Heating"), message()
    inner.set_content("It is broken.")
    mail.set_content("See below.")
    mail.add_attachment(inner)
    mail.add_attachment(b"%PDF", "application", "pdf", filename="Rechnung März.pdf")
    assert body_of(mail) == "See below.\n\nSubject: Heating\n\nIt is broken."
    assert "Rechnung März.pdf" in read("a.eml", bytes(mail)).warning


def test_flowed_text_is_joined():
    assert (
        body_of(HEADERS + b"Content-Type: text/plain; format=flowed\r\n\r\nRent is \r\ndue.")
        == "Rent is due."
    )


def test_careless_headers_do_not_lose_the_message():
    data = (
        'From: "\nTo: a@\nDate: soon\nSubject: Café\nContent-Type: text/plain; charset=what\n\n12 €'.encode()
    )
    content = read("a.eml", data)
    assert (content.title, content.written, body_of(data)) == ("Café", None, "12 €")
