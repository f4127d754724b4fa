"""Sends one message by SMTP, and is exact about whether it went."""

import base64
import mimetypes
import os
import selectors
import smtplib
import socket
import ssl
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from email import policy, utils
from email.headerregistry import Address
from email.message import EmailMessage

from psos.errors import PsosError
from psos.progress import Watch
from psos.records import Record
from psos.text.addresses import addresses, is_loopback

SECONDS = 120.0
SECONDS_TO_CONNECT = 15.0  # for each of the server's addresses
MOST_BYTES = 25_000_000
IMPLICIT_TLS_PORT = 465


class Server(Record):
    host: str
    port: int
    user: str
    sender: str


class NotSent(PsosError):
    """It is certain that nobody got the message."""


class MaybeSent(PsosError):
    """The message may have gone, so sending it again may send it twice."""


def send(
    server: Server,
    password: str,
    to: Sequence[str],
    subject: str,
    body: str,
    attachments: Sequence[tuple[str, bytes]],
    watch: Watch,
) -> None:
    """Goes to every recipient or to none. `Cancelled`, like `NotSent`, means that nothing went."""
    watch.check()
    name, sender = utils.parseaddr(server.sender)
    if not to:
        raise NotSent("The message has no recipient, so it was not sent.")
    for address in (sender or server.sender, *to):
        if addresses(address) != [address]:
            raise NotSent(f"{address!r} is not a mail address, so nothing was sent.")
    if len(body) + sum(len(data) for _, data in attachments) > MOST_BYTES:
        raise NotSent(f"The message is larger than {MOST_BYTES // 1_000_000} MB, so it was not sent.")
    try:
        message = _compose(name, sender, to, subject, body, attachments)
    except ValueError:
        raise NotSent("The message holds characters that mail cannot carry, so it was not sent.") from None
    with closing(_Session(server, watch)) as session:
        try:
            session.open(password)
            session.deliver(sender, to, message)
        except (OSError, ValueError, OverflowError) as error:  # smtplib's errors are among the first.
            cause = session.explain(error)
            if session.message_began:
                raise MaybeSent(f"The message may or may not have gone: {cause}.") from None
            watch.check()
            raise NotSent(f"Nothing was sent: {cause}.") from None


def _compose(
    name: str, sender: str, to: Sequence[str], subject: str, body: str, files: Sequence[tuple[str, bytes]]
) -> bytes:
    message = EmailMessage(policy.SMTP.clone(cte_type="7bit", utf8=not "".join([sender, *to]).isascii()))
    user, _, domain = sender.rpartition("@")
    message["From"] = Address(_one_line(name), user, domain)
    message["To"] = ", ".join(to)
    message["Subject"] = _one_line(subject)
    message["Date"] = utils.localtime()
    message["Message-ID"] = utils.make_msgid(domain=domain)  # By default it would name this machine.
    message.set_content(body)
    for file, data in files:
        kind, packed = mimetypes.guess_type(file)
        if not kind or packed or kind.startswith(("message/", "multipart/")):
            kind = "application/octet-stream"
        main, _, sub = kind.partition("/")
        message.add_attachment(data, maintype=main, subtype=sub, filename=_one_line(file))
    return message.as_bytes()


def _one_line(text: str) -> str:
    # The email package decodes what looks like an encoded word, and a line break can hide in one.
    return " ".join(text.replace("\0", " ").split()).replace("=?", "= ?")


def _words(reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return " ".join(text.split())[:200].rstrip(".")


class _Session(smtplib.SMTP):
    """A connection that is cut as soon as the owner stops it, or its time is up."""

    def __init__(self, server: Server, watch: Watch) -> None:
        super().__init__(local_hostname="[127.0.0.1]")  # By default it would name this machine.
        self._host = server.host  # `starttls` checks the certificate against this.
        self._server, self._watch = server, watch
        self._deadline = time.monotonic() + SECONDS
        self._held = ExitStack()
        self.message_began = False

    def open(self, password: str) -> None:
        host, local = self._server.host, is_loopback(self._server.host)
        tls = ssl.create_default_context()
        if local:  # A bridge on this machine signs its own certificate.
            tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        self.sock = self._dial()
        self._guard(self.sock)
        if implicit := self._server.port == IMPLICIT_TLS_PORT:
            self.sock = tls.wrap_socket(self.sock, server_hostname=host)
        self._expect(self.getreply(), "refused the connection")
        self.ehlo_or_helo_if_needed()
        if not implicit and self.has_extn("starttls"):
            self.starttls(context=tls)
            self.ehlo_or_helo_if_needed()
        if not local and not isinstance(self.sock, ssl.SSLSocket):
            raise NotSent(f"Nothing was sent: {host} does not offer an encrypted connection.")
        if not (user := self._server.user):
            return
        if (user + password).isascii():
            self.login(user, password)
        else:  # smtplib's own login is limited to ASCII.
            plain = base64.b64encode(f"\0{user}\0{password}".encode()).decode()
            self._expect(self.docmd("AUTH", f"PLAIN {plain}"), "did not accept the user name and password")

    def deliver(self, sender: str, to: Sequence[str], message: bytes) -> None:
        # Step by step, because `sendmail` goes on while any one recipient is accepted.
        options = [] if "".join([sender, *to]).isascii() else ["SMTPUTF8"]
        if options and not self.has_extn("smtputf8"):
            raise NotSent(f"Nothing was sent: {self._server.host} takes only addresses in ASCII.")
        self._expect(self.mail(sender, options), f"refused the sender {sender}")
        for address in to:
            self._expect(self.rcpt(address), f"refused the recipient {address}")
        self._watch.check()
        self._expect(self.data(message), "refused the message")
        with suppress(OSError):
            self.putcmd("QUIT")  # It has gone, so the answer is not worth a wait.

    def getreply(self) -> tuple[int, bytes]:
        code, text = super().getreply()
        self.message_began |= code == 354  # On this reply, `data` starts to send it.
        return code, text

    def explain(self, error: Exception) -> str:
        host = self._server.host
        if self._watch.cancelled:
            return f"it was stopped before {host} confirmed it"
        if time.monotonic() > self._deadline:
            return f"{host} had not finished after {SECONDS:g} seconds"
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return f"{host} did not accept the user name and password"
        if isinstance(error, ssl.SSLCertVerificationError):
            return f"the certificate of {host} is not trusted ({_words(error.verify_message)})"
        if isinstance(error, smtplib.SMTPResponseException):
            return f"{host} answered “{_words(error.smtp_error)}”"
        return f"the connection to {host} failed ({_words(getattr(error, 'strerror', None) or str(error))})"

    def close(self) -> None:
        with self._held:
            super().close()

    def _expect(self, reply: tuple[int, bytes], otherwise: str) -> None:
        code, text = reply
        if 400 <= code < 600:
            raise NotSent(f"Nothing was sent: {self._server.host} {otherwise} ({code} {_words(text)}).")
        if not 200 <= code < 300:
            raise smtplib.SMTPResponseException(code, text)

    def _check(self, deadline: float) -> None:
        self._watch.check()
        if time.monotonic() > min(deadline, self._deadline):
            raise TimeoutError("no answer in time")

    def _dial(self) -> socket.socket:
        """Like `socket.create_connection`, which cannot be stopped."""
        thread = ThreadPoolExecutor(1)
        found = thread.submit(socket.getaddrinfo, self._host, self._server.port, type=socket.SOCK_STREAM)
        thread.shutdown(wait=False)
        while wait([found], 0.05).not_done:
            self._check(self._deadline)
        failure = OSError("it has no address")
        for family, kind, protocol, _, address in found.result():
            deadline = time.monotonic() + SECONDS_TO_CONNECT
            try:
                with (
                    socket.socket(family, kind, protocol) as attempt,
                    selectors.DefaultSelector() as selector,
                ):
                    attempt.setblocking(False)
                    with suppress(BlockingIOError):
                        attempt.connect(address)
                    selector.register(attempt, selectors.EVENT_WRITE)
                    while not selector.select(0.05):
                        self._check(deadline)
                    if code := attempt.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                        raise OSError(code, os.strerror(code))
                    attempt.setblocking(True)
                    return attempt.dup()
            except OSError as error:
                failure = error
        raise failure

    def _guard(self, connection: socket.socket) -> None:
        # A duplicate, because TLS takes the original over. Shutting either down wakes whoever waits on it.
        duplicate, over = self._held.enter_context(connection.dup()), threading.Event()

        def guard() -> None:
            while not over.wait(0.05):
                if self._watch.cancelled or time.monotonic() > self._deadline:
                    with suppress(OSError):
                        duplicate.shutdown(socket.SHUT_RDWR)
                    return

        thread = threading.Thread(target=guard, name="mail guard", daemon=True)
        thread.start()
        self._held.callback(thread.join)
        self._held.callback(over.set)
