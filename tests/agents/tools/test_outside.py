import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.agents.tools.desk import step
from tests.core.effects.test_mail import Office

PAGES = {
    "/prices": ("text/html", b"<html><script>hidden()</script><p>Tea costs 3 euros.</p></html>"),
    "/data.csv": ("text/csv", b"a,b\n1,2\n"),
}
BO = "bo@example.org"


@pytest.fixture
def site(amend):
    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            kind, body = PAGES.get(self.path, ("text/plain", b""))
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    amend(hosts=["127.0.0.1"])
    with HTTPServer(("127.0.0.1", 0), Pages) as server:
        (thread := threading.Thread(target=server.serve_forever, args=(0.01,))).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


@pytest.fixture
def office(host, amend):
    (office := Office()).open(auth_require_tls=False)
    host.rulebook.add_mail_account("ann@example.org", "127.0.0.1", office.port, "", "")
    amend(recipients=["*@example.org"])
    yield office
    office.close()


def sent(office):
    [(to, message)] = office.got
    attached = [part.get_filename() for part in message.iter_attachments()]
    return to, message.get_body().get_content().split(), attached


def test_a_page_is_shown_or_saved_as_text_and_a_file_as_it_is(desk, site):
    assert desk.do("fetch", f"Fetch {site}/prices").summary.endswith("\nTea costs 3 euros.")
    desk.do("fetch", f"Save {site}/prices as p.txt", into="p.txt")
    assert desk.changes() == {"p.txt": b"Tea costs 3 euros.\n"}
    desk.do("fetch", f"Save {site}/prices as a PDF")
    assert "Tea costs" in desk.read(desk.made()).text
    desk.do("fetch", f"Download {site}/data.csv")
    assert desk.changes() == {"data.csv": PAGES["/data.csv"][1]}


@pytest.mark.parametrize(
    ("words", "why"),
    [("{0}/gone", "404"), ("{0}/prices", "no .csv file"), ("{0}/data.csv and {0}/prices", "one address")],
)
def test_what_is_not_the_file_wanted_is_not_saved(desk, site, words, why):
    desk.do("fetch", f"Save {words.format(site)} as p.csv", into="p.csv")
    assert why in desk.refusal()


def test_described_files_are_attached(desk, office):
    desk.put("a.pdf b.pdf c.txt").do(
        "email", f'Mail the PDFs to {BO} saying "Hi"', files="the PDFs", text='"Hi"'
    )
    assert (sent(office), desk.changes()) == (([BO], ["Hi"], ["a.pdf", "b.pdf"]), {})


def test_an_earlier_result_is_sent_with_the_owners_words(desk, office):
    desk.run(step("calculate", "Work out 6 * 7"), step("email", f'Mail it to {BO} saying "Hi"', text='"Hi"'))
    assert sent(office) == ([BO], ["Hi", "42"], [])


def test_a_reply_about_the_text_loses_no_recipient(desk, office):
    desk.do("email", f"Mail {BO} and cy@example.org", to=BO)
    desk.reply("Hello")
    assert sent(office) == ([BO, "cy@example.org"], ["Hello"], [])


def test_an_address_is_asked_for_and_a_missing_attachment_stops_the_message(desk, office):
    desk.do("email", "Mail gone.pdf to Bo", to="Bo", files="gone.pdf")
    assert desk.question() == "What is the address of Bo?"
    desk.reply(BO)
    assert "no file gone.pdf" in desk.refusal() and office.got == []
