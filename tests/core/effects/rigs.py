"""Rigs for the tests of effects: a timed stop, a certificate, and a server that says nothing."""

import ssl
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from psos.errors import Cancelled
from psos.progress import Watch


@contextmanager
def stopped(when, error=Cancelled):
    """Gives a watch that is cancelled once `when()` holds, and expects the error promptly."""
    watch, over, moments = Watch(), threading.Event(), []

    def stop():
        while not over.wait(0.01) and not when():
            pass
        moments.append(time.monotonic())
        watch.cancel()

    thread = threading.Thread(target=stop)
    thread.start()
    try:
        with pytest.raises(error):
            yield watch
        assert time.monotonic() - moments[0] < 3
    finally:
        over.set()
        thread.join()


def self_signed(folder):
    """A server's context for the name localhost, and the file that makes a client trust it."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, folder / "localhost.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context, str(file)


@contextmanager
def silence(listener):
    """Gives a `when` for `stopped`: a client has connected. Afterwards, that client must have hung up."""
    listener.settimeout(5)
    accepted = []

    def connected():
        accepted.append(listener.accept()[0])
        time.sleep(0.1)
        return True

    yield connected
    with accepted[0] as connection:
        connection.settimeout(1)
        while connection.recv(4096):
            pass
