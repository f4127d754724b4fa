import asyncio
import email
import socket
import threading
from email import policy

import pytest
from aiosmtpd.smtp import SMTP, AuthResult

from psos.core.effects import mail
from psos.core.effects.mail import MaybeSent, NotSent, Server, send
from psos.progress import Watch
from tests.core.effects.rigs import self_signed, silence, stopped

# aiosmtpd warns itself about its own attribute.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


class Office:
    """A mail server in a thread of its own."""

    def __init__(self):
        self.loop, self.sessions, self.got, self.logins = asyncio.new_event_loop(), [], [], []
        self.after_message = "250 OK"
        self.thread = threading.Thread(target=self.loop.run_forever)

    def open(self, implicit=None, **options):
        def session():
            self.sessions.append(
                SMTP(self, hostname="office", loop=self.loop, authenticator=self.check, **options)
            )
            return self.sessions[-1]

        self.server = self.loop.run_until_complete(
            self.loop.create_server(session, "127.0.0.1", 0, ssl=implicit)
        )
        self.port = self.server.sockets[0].getsockname()[1]
        self.thread.start()

    def close(self):
        async def finish():
            self.server.close()
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)
            await asyncio.sleep(0.01)

        try:
            asyncio.run_coroutine_threadsafe(finish(), self.loop).result(5)
        finally:
            self.loop.call_soon_threadsafe(self.loop.stop)
            self.thread.join()
            self.loop.close()

    def check(self, server, session, envelope, mechanism, login):
        self.logins.append(login)
        return AuthResult(success=login.password.decode() in ("right", "rïght"), handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.got.append(
            (envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=policy.default))
        )
        if self.after_message == "hang up":
            server.transport.close()
        if self.after_message in ("hang up", "wait"):
            await asyncio.sleep(5)
        return self.after_message

    def send(self, to=("bo@example.org",), subject="Hi", files=(), password="", watch=None):
        user = "ann" if password else ""
        server = Server(host="localhost", port=self.port, user=user, sender="Änn <ann@example.org>")
        send(server, password, to, subject, "Grüße\n.\nend", files, watch or Watch())


@pytest.fixture
def office():
    office = Office()
    yield office
    office.close()


@pytest.fixture
def as_if_remote(monkeypatch):
    monkeypatch.setattr(mail, "is_loopback", lambda host: False)


def test_a_message_arrives_whole_with_its_attachments(office):
    office.open()
    office.send(["bo@example.org", "cy@example.org"], "Büro", [("bü.pdf", b"\0\xff"), ("a.eml", b"x")])
    [(to, message)] = office.got
    assert (to, office.logins) == (["bo@example.org", "cy@example.org"], [])
    assert (message["From"], message["Subject"]) == ("Änn <ann@example.org>", "Büro")
    assert message.get_body().get_content().splitlines() == ["Grüße", ".", "end"]
    files = [(part.get_filename(), part.get_content()) for part in message.iter_attachments()]
    assert files == [("bü.pdf", b"\0\xff"), ("a.eml", b"x")]


@pytest.mark.parametrize("text", ["a\r\nBcc: cy@example.org", "=?utf-8?q?a=0D=0ABcc:_cy@example.org?="])
def test_no_text_can_add_a_header(office, text):
    office.open()
    office.send(subject=text, files=[(text, b"")])
    assert not any(part["Bcc"] for part in office.got[0][1].walk())
    with pytest.raises(NotSent, match="not a mail address"):
        office.send([f"bo@example.org{text}"])


def test_one_refused_recipient_means_that_nobody_gets_it(office):
    office.open()
    with pytest.raises(NotSent, match=r"nobody@example\.org \(550 No such user"):
        office.send(["bo@example.org", "nobody@example.org"])
    assert not office.got


@pytest.mark.parametrize(
    ("reply", "error"), [("554 Spam", NotSent), ("hang up", MaybeSent), ("?", MaybeSent)]
)
def test_after_the_message_only_a_refusal_is_certain(office, reply, error):
    office.after_message = reply
    office.open()
    with pytest.raises(error):
        office.send()


def test_a_stop_after_the_message_began_leaves_it_in_doubt(office):
    office.after_message = "wait"
    office.open()
    with stopped(lambda: office.got, MaybeSent) as watch:
        office.send(watch=watch)


def test_a_remote_server_without_tls_gets_neither_password_nor_message(office, as_if_remote):
    office.open(auth_require_tls=False)
    with pytest.raises(NotSent, match="does not offer an encrypted"):
        office.send(password="right")
    assert (office.got, office.logins) == ([], [])


@pytest.mark.parametrize("implicit", [False, True])
def test_a_remote_server_needs_a_trusted_certificate(office, as_if_remote, tmp_path, monkeypatch, implicit):
    context, certificate = self_signed(tmp_path)
    office.open(**{"implicit": context, "auth_require_tls": False} if implicit else {"tls_context": context})
    if implicit:
        monkeypatch.setattr(mail, "IMPLICIT_TLS_PORT", office.port)
    with pytest.raises(NotSent, match="not trusted"):
        office.send(password="right")
    assert not office.logins
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    office.send(password="right")
    assert len(office.got) == 1


def test_a_local_bridge_may_sign_its_own_certificate_and_a_password_may_be_any_text(office, tmp_path):
    office.open(tls_context=self_signed(tmp_path)[0], require_starttls=True)
    office.send(password="rïght")
    with pytest.raises(NotSent, match="did not accept the user name"):
        office.send(password="wrong")
    assert len(office.got) == 1


def send_to(listener, watch):
    server = Server(host="127.0.0.1", port=listener.getsockname()[1], user="", sender="ann@example.org")
    send(server, "", ["bo@example.org"], "Hi", "", [], watch)


def test_stop_hangs_up_on_a_silent_server():
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        silence(listener) as connected,
        stopped(connected) as watch,
    ):
        send_to(listener, watch)


def test_a_server_that_is_down_or_silent_got_nothing(monkeypatch):
    monkeypatch.setattr(mail, "SECONDS", 0.3)
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        with pytest.raises(NotSent, match="refused"):
            send_to(listener, Watch())
        listener.listen()
        with pytest.raises(NotSent, match="had not finished"):
            send_to(listener, Watch())
