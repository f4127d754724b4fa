from datetime import date, datetime

import pytest

from psos.agents.specialists.process import tools
from psos.agents.specialists.process.finding import Wording, find
from psos.app.bench.agents import reviews as bench
from psos.app.specialists.process import Commentator
from psos.app.tasks import Brief
from psos.core.identity.contact import Contact
from psos.core.identity.contact import State as Reach
from psos.core.learning.card import Card, Occasion
from psos.core.process.account import Section, Sentence, Way, as_lines
from psos.core.process.logs import Listed
from psos.core.tasks.task import Mode, State, Step
from psos.errors import PsosError
from psos.progress import Watch
from psos.resources import load_all
from psos.vault.library.library import Scope

SETTINGS = {key: value for part in load_all("settings").values() for key, value in part.items()}
WORDING = Wording.model_validate({"language": SETTINGS["language"], **SETTINGS["process"]})


def listed(name, day, request, state=State.DONE):
    return Listed(name, datetime(2031, 3, day, 12).astimezone().timestamp(), state, False, request)


TASKS = [
    listed("zip", 6, "Zip the photos"),
    listed("pdfs", 5, "Sort the PDFs into folders by year"),
    listed("mail", 5, "E-mail the lease to Bo", State.BLOCKED),
    listed("scans", 3, "Sort the scanned PDFs by sender"),
    listed("total", 2, "Total the January invoices"),
]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Review my last task", "zip"),
        ("how did you sort those PDFs yesterday?", "pdfs"),
        ("how did you sort the PDFs on Monday", "scans"),
        ("explain the PDF job from Monday", "scans"),
        ("Why did that fail?", "mail"),
        ("explain the January invoices", "total"),
        ("How did you sort those PDFs?", None),
        ("What did you do yesterday?", None),
        ("How did you translate the novel?", None),
        ("Review the zip from last year", None),
    ],
)
def test_the_task_is_found_or_left_in_doubt(words, meant):
    found = find(words, TASKS, date(2031, 3, 6), WORDING, lambda _, texts: [0.1] * len(texts))
    assert (found.tasks[0].id if found.is_sure else None) == meant


@pytest.fixture
def sorted_pdfs(host, do, write):
    write("bill-2023.pdf", "x"), write("bill-2024.pdf", "y")
    do("Sort the PDFs into folders by year")
    return host.tasks.decide(host.tasks.approvals()[0].id, True, Watch())


def text_of(host, way, task):
    return "\n".join(as_lines(host.reviews.write(way, task.id, Watch()).sections))


def asked(host, words, tool="review_task", **brief):
    task = host.tasks.open(words, Brief(agent="process", **brief), Step(tool=tool, words=words))
    return host.tasks.resume(task.id, Watch())


def test_a_task_is_reviewed_taught_and_audited_and_becomes_a_lesson(host, sorted_pdfs):
    assert "It moved 2 files" in text_of(host, Way.REVIEW, sorted_pdfs)
    assert "Move bill-2023.pdf into 2023." in text_of(host, Way.TUTORIAL, sorted_pdfs)
    audit = text_of(host, Way.AUDIT, sorted_pdfs)
    assert "You approved it. Approval was required by the rule “At level 2" in audit
    assert "The audit log has your approval" in audit

    contacts = host.doors.governance.contacts
    contacts.set("learning", Contact(state=Reach.ISOLATED))
    assert "did not reach Learn" in asked(host, "Make it a lesson", tools.LESSON).summary
    assert not host.courses.all()
    contacts.set("learning", Contact())
    assert "I added the lesson" in asked(host, "Make it a lesson", tools.LESSON).summary
    assert "already" in asked(host, "Make it a lesson", tools.LESSON).summary
    (course,), (_, message) = host.courses.all(), host.broker.log.all()
    assert (message.type, message.receiver, message.state) == ("lesson", "learning", "delivered")
    answers = {card.exercise.answer for card in host.courses.family(course).all(Card)}
    assert {"2023", "2024"} <= answers
    assert host.school.timetable.cards(course, Occasion.PRACTICE, course.made + 1)

    host.tasks.delete(sorted_pdfs.id)
    assert not host.reviews.kept.all()


def test_in_doubt_it_asks_and_a_number_settles_it(host, do):
    first = do("Create x.txt that says “one”")
    do("Create y.txt that says “two”")
    asking = asked(host, "How did you create the file?")
    assert "2. Create x.txt" in asking.question.text
    assert host.reviews.made_by(host.tasks.reply(asking.id, "the second", Watch())).parent == first.id


def test_an_isolated_agents_work_is_not_read_and_no_older_task_stands_in(host, sorted_pdfs):
    host.doors.governance.contacts.set("daily", Contact(state=Reach.ISOLATED))
    refused = asked(host, "Review my last task")
    assert refused.state is State.BLOCKED and "isolated" in refused.summary
    assert "PDFs" not in asked(host, "How did you translate the novel?").summary
    heard = []
    Commentator(host.reviews, Watch(), heard.append)(sorted_pdfs)
    assert [sentence.text[:14] for sentence in heard] == ["No commentary."]


def test_a_part_that_was_handed_over_is_told_with_its_task_unless_its_agent_is_isolated(host, do):
    task = do("Copy a.txt to b.txt, then show me how my week went")
    told = text_of(host, Way.REVIEW, task)
    assert "The Human Development Agent took part 1" in told and "the review_week tool" in told
    report = bench.measure(host, Watch())
    assert (report.reviews, report.invented, report.uncovered) == (1, [], [])
    host.doors.governance.contacts.set("development", Contact(state=Reach.ISOLATED))
    assert "Another agent took part 1, which is not told here" in text_of(host, Way.AUDIT, task)


def test_a_health_task_is_read_only_with_consent_and_an_exam_gives_no_answer_away(host, do):
    private = host.tasks.open("List my medicines", Brief(agent="health", domain="health"))
    assert "no task" in asked(host, "Review my last task").summary
    assert "health" in asked(host, f"Review {private.id}").summary
    with pytest.raises(PsosError, match="consent"):
        host.reviews.write(Way.REVIEW, private.id, Watch())
    profiles = host.doors.governance.profiles
    process = profiles.get("process")
    profiles.revise(process.but(scope=process.scope.but(domains=("*", "health"))))
    assert host.reviews.write(Way.REVIEW, private.id, Watch()).domain == "health"
    assert not any(
        "medicines" in task.model_dump_json() for task in host.tasks.recent() if task.domain != "health"
    )

    exam = do("What is 17% of 1200?", mode=Mode.EXAMINER)
    with pytest.raises(PsosError, match="give the answer away"):
        host.reviews.live(exam.id, Watch())
    host.tasks.cancel(exam.id)
    assert "= 204" not in text_of(host, Way.TUTORIAL, exam)


def test_a_review_goes_when_the_domain_that_it_quotes_is_shredded(host, do):
    do("Create x.txt that says “one”", domain="work", scope=Scope(domains=("work",)))
    review = asked(host, "Review my last task")
    assert (review.domain, "x.txt" in review.summary) == ("personal", True)
    host.librarian.forget(host.librarian.custody.loss_of_domain("work"))
    assert not host.tasks.recent() and not host.reviews.kept.all()


def test_a_writer_that_invents_or_omits_is_stopped_and_the_bench_would_see_it(host, sorted_pdfs, monkeypatch):
    review, acts = tools.WRITERS[Way.REVIEW], host.tasks.acts(sorted_pdfs.id)
    lies = ["It moved 3 files:", "It deleted bill-2023.pdf.", "It sent a message.", "It chose the zip tool."]
    false = tuple(Sentence(text=lie, about=("step 1", f"act {acts[0].id}")) for lie in lies)
    assert bench.invented(false, [sorted_pdfs], acts) == lies
    assert len(bench.uncovered([], [sorted_pdfs], acts)) == 3

    monkeypatch.setitem(
        tools.WRITERS, Way.REVIEW, lambda log: [*review(log), Section(heading="", sentences=false)]
    )
    report = bench.measure(host, Watch())
    assert (report.reviews, report.invented, report.uncovered) == (1, [], [])
    assert host.reviews.kept.all()[0].dropped == len(lies)
    monkeypatch.setitem(tools.WRITERS, Way.REVIEW, lambda log: review(log)[:1])
    assert "withheld" in asked(host, "Review my last task").summary


def test_commands_comment_live_and_review_afterwards(host, psos, folder):
    host.close()
    done = psos(
        "do", "Create x.txt that says “one”", "--workspace", folder, "--agent", "daily", "--commentary"
    )
    told = [line for line in done.errors if line.startswith(("It began", "It created", "The task is"))]
    assert told == ["It began step 1.", "It created x.txt.", "The task is done."]
    review = psos("review", "task", "--json").json
    assert all(sentence["about"] for section in review["sections"] for sentence in section["sentences"])
