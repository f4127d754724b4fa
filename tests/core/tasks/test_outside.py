import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from psos.core.tasks.interruptions import Waiting
from psos.core.tasks.task import Outcome
from psos.progress import Watch
from tests.core.effects.test_mail import Office
from tests.core.tasks.rigs import answer, door_for, kill_at, stored, waiting

MAIL, TOKEN = "E-mail a.txt to bo@example.org", "s3cret-t0ken"


@pytest.fixture
def site():
    class Echo(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.headers["Authorization"])
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(f"Prices for {server.asked[-1]}".encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/prices"
        (thread := threading.Thread(target=server.serve_forever, args=(0.01,))).start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def office(host, engine):
    (office := Office()).open(auth_require_tls=False)
    host.rulebook.add_mail_account("ann@example.org", "127.0.0.1", office.port, "", "")
    engine.replies["letter"] = "name1@mail.com\nsubject: -\ntext: -"
    yield office
    office.close()


def everything(host, engine):
    domain = stored(host.vault.domain("personal").store, "dossier", "attachment")
    return domain + stored(host.vault.system, "audit") + repr(engine.jobs)


def test_a_page_is_fetched_only_once_the_owner_agrees_or_has_listed_its_host(host, do, amend, site):
    task = do(f"Fetch {site.url}", level=3)
    assert (waiting(host, task).undoable, site.asked) == (False, [])
    assert (answer(host, task).state, len(site.asked)) == ("done", 1)
    amend(hosts=["127.0.0.1"])
    assert [do(f"Fetch {site.url}", level=level).state for level in (3, 2)] == ["done", "waiting"]
    assert len(site.asked) == 2


def test_an_address_that_the_owner_did_not_give_is_asked_about_even_if_granted(
    host, folder, amend, site, office
):
    amend(hosts=["127.0.0.1"], recipients=["*@example.org"])
    with pytest.raises(Waiting):
        door_for(host, folder, "fetch", f"Fetch {site.url}").fetch(f"{site.url}?old-words")
    door = door_for(host, folder, "email", MAIL)
    door.docket.hold(Outcome(said="", act=door.propose_letter(["cy@example.org"], "s", "b", ["a.txt"])))
    with pytest.raises(Waiting):
        door.conclude_step()
    assert (site.asked, office.got) == ([], [])


def test_a_token_reaches_its_host_and_no_record_even_if_the_page_repeats_it(host, do, amend, site, engine):
    amend(hosts=["127.0.0.1"])
    host.rulebook.add_web_account("127.0.0.1", TOKEN)
    assert "Prices for" in do(f"Fetch {site.url}", level=3).steps[0].outcome.result
    assert site.asked == [f"Bearer {TOKEN}"]
    assert TOKEN not in everything(host, engine)


@pytest.mark.parametrize(("megabytes", "requests"), [(0, 0), (0.00001, 1)])
def test_a_page_beyond_the_days_network_budget_is_not_taken(do, amend, site, megabytes, requests):
    amend(hosts=["127.0.0.1"], per_day={"network_mb": megabytes})
    task = do(f"Fetch {site.url}", level=3)
    assert (task.state, task.steps[0].outcome, len(site.asked)) == ("blocked", None, requests)


@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
def test_mail_goes_as_it_was_shown_and_its_password_into_no_record(host, do, office, write, engine):
    host.rulebook.add_mail_account("ann@example.org", "127.0.0.1", office.port, "ann", "rïght")
    task = do(MAIL, level=4)
    write("a.txt", "changed since")
    assert office.got == []
    assert answer(host, task).state == "done"
    [(to, message)] = office.got
    assert (to, next(message.iter_attachments()).get_content()) == (["bo@example.org"], "old words\n")
    assert "rïght" not in everything(host, engine)
    assert host.tasks.undo(task.id, Watch()).irreversible == ["the message to bo@example.org"]


def test_a_granted_recipient_is_mailed_unasked_at_level_4_but_never_from_a_compartment(
    host, do, amend, office
):
    host.family.let_read("daily", "health", True)
    amend(recipients=["bo@example.org"])
    assert [do(MAIL, level=level).state for level in (3, 4)] == ["waiting", "done"]
    assert "used for sending" in do(MAIL, domain="health").summary
    assert len(office.got) == 1


def test_a_message_is_never_sent_twice_wherever_the_task_is_killed(host, do, office, folder, reopen):
    tasks, ends = [do(MAIL) for _ in range(6)], set()
    for point, task in enumerate(tasks):
        office.got.clear()
        with kill_at(point, folder):
            answer(host, task)
        host = reopen()
        task = answer(host, task) if point == 0 else host.tasks.resume(task.id, Watch())
        assert len(office.got) == 1, point
        ends.add((task.state, "may have gone" in task.summary))
    assert ends == {("done", False), ("blocked", True)}


def test_a_message_that_was_refused_is_neither_done_nor_reported_as_gone(host, do, office):
    task = answer(host, do("E-mail a.txt to nobody@example.org"))
    assert (task.state, host.tasks.undo(task.id, Watch()).irreversible) == ("blocked", [])
