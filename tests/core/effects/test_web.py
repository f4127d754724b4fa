import gzip
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from psos.core.effects import web
from psos.core.effects.web import Page, fetch, host_of
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.effects.rigs import self_signed, silence, stopped

GZIP = {"Content-Encoding": "gzip"}


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.headers)
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.pages, server.heard, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        server.get = lambda path, token="": fetch(server.url + path, Watch(), 1000, token)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def test_a_redirect_on_the_same_host_is_followed_with_the_token_but_no_cookie_or_proxy(
    site, listener, monkeypatch
):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{listener.getsockname()[1]}")
    monkeypatch.setenv("no_proxy", "")
    site.pages["/"] = (302, {"Location": "/news", "Set-Cookie": "a=b"}, b"")
    site.pages["/news"] = (200, {"Content-Type": "text/html; charset=utf-8", **GZIP}, gzip.compress(b"hi"))
    assert site.get("/", "t0ken") == Page(f"{site.url}/news", "news.html", b"hi")
    assert [(heard["Authorization"], heard["Cookie"]) for heard in site.heard] == [("Bearer t0ken", None)] * 2


@pytest.mark.parametrize("other", ["http://localhost:{own}/", "http://127.0.0.1:{next}/"])
def test_a_redirect_elsewhere_is_named_but_not_followed_and_the_token_is_not_shown(site, listener, other):
    other = other.format(own=site.server_port, next=listener.getsockname()[1])
    site.pages["/"] = (301, {"Location": other + "t0ken"}, b"")
    with pytest.raises(PsosError) as caught:
        site.get("/", "t0ken")
    assert other in str(caught.value) and "t0ken" not in str(caught.value)
    assert len(site.heard) == 1


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ((404, {}, b""), "HTTP 404 Not Found"),
        ((302, {"Location": "/"}, b""), "more than 5 times"),
        ((200, {}, bytes(1001)), "larger than the limit"),
        ((200, GZIP, gzip.compress(bytes(100_000))), "larger than the limit"),
        ((200, GZIP, gzip.compress(bytes(600)) * 2), "larger than the limit"),
        ((200, GZIP, gzip.compress(b"hello")[:-6]), "breaks off"),
        ((200, GZIP, b"not packed"), "Nothing could be fetched"),
        ((200, {"Content-Length": "9"}, b"half"), "Nothing could be fetched"),
    ],
    ids=range(8),
)
def test_a_bad_answer_is_explained(site, page, words):
    site.pages["/"] = page
    with pytest.raises(PsosError, match=words):
        site.get("/")


@pytest.mark.parametrize(
    ("path", "headers", "name"),
    [
        ("/", {"Content-Type": "text/html"}, "127.0.0.1.html"),
        ("/a%20b.pdf", {"Content-Type": "text/html"}, "a-b.html"),
        ("/2401.12345", {"Content-Type": "application/pdf"}, "2401.12345.pdf"),
        ("/a.csv", {"Content-Type": "text/plain"}, "a.csv"),
        ("/api", {"Content-Type": "application/ld+json"}, "api.json"),
        ("/get", {"Content-Disposition": 'attachment; filename="../../.b.xlsx"'}, "b.xlsx"),
    ],
)
def test_the_name_is_safe_and_fits_the_content(site, path, headers, name):
    site.pages[path] = (200, headers, bytes(1000))
    assert site.get(path).name == name


def test_a_token_is_not_sent_in_the_clear_or_if_it_is_malformed(site, monkeypatch):
    with pytest.raises(PsosError, match="cannot be sent"):
        site.get("/", "t0ken\nX: y")
    monkeypatch.setattr(web, "is_loopback", lambda host: False)
    with pytest.raises(PsosError, match="only over https"):
        site.get("/", "t0ken")
    assert not site.heard


def test_https_needs_a_trusted_certificate_and_never_leads_to_http(tmp_path, monkeypatch):
    context, certificate = self_signed(tmp_path)
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        place = f"localhost:{server.server_port}"
        server.heard, server.pages = [], {"/": (302, {"Location": f"http://{place}/"}, b"")}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with pytest.raises(PsosError, match="certificate"):
            fetch(f"https://{place}/", Watch(), 10)
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        with pytest.raises(PsosError, match="another address"):
            fetch(f"https://{place}/", Watch(), 10)
        server.shutdown()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_stop_hangs_up_on_a_silent_server(listener, scheme):
    with silence(listener) as connected, stopped(connected) as watch:
        fetch(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}/", watch, 10)


def test_a_silent_server_runs_out_of_time(listener, monkeypatch):
    monkeypatch.setattr(web, "SECONDS", 0.2)
    with pytest.raises(PsosError, match="had not finished"):
        fetch(f"http://127.0.0.1:{listener.getsockname()[1]}/", Watch(), 10)


def test_a_host_is_given_in_lower_case_ascii():
    assert host_of("HTTPS://Example.ORG:8443/A") == "example.org"
    assert host_of("http://bücher.example/") == "xn--bcher-kva.example"


@pytest.mark.parametrize(
    "url", ["file:///a", "example.org", "http://", "http://a:b@example.org", "http://a b/", "http://a:99999"]
)
def test_only_plain_web_addresses_have_a_host(url):
    with pytest.raises(PsosError):
        host_of(url)
