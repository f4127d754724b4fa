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
WORDING = Wording.model_validate({"function": SETTINGS["language"]["function"], **SETTINGS["process"]})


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

    assert "I added the lesson" in asked(host, "Make it a lesson", tools.LESSON).summary
    assert "already" in asked(host, "Make it a lesson", tools.LESSON).summary
    (course,), (message,) = host.courses.all(), host.broker.log.all()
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


def test_no_lesson_reaches_a_learning_agent_that_is_cut_off(host, sorted_pdfs):
    host.doors.governance.contacts.set("learning", Contact(state=Reach.ISOLATED))
    assert "did not reach Learn" in asked(host, "Make it a lesson", tools.LESSON).summary
    assert not host.courses.all()


def test_a_health_task_and_an_open_exam_are_not_read(host, do):
    private = host.tasks.open("List my medicines", Brief(agent="health", domain="health"))
    assert "no task" in asked(host, "Review my last task").summary
    assert "health" in asked(host, f"Review {private.id}").summary
    with pytest.raises(PsosError, match="consent"):
        host.reviews.write(Way.REVIEW, private.id, Watch())
    with pytest.raises(PsosError, match="give the answer away"):
        host.reviews.live(do("What is 17% of 1200?", mode=Mode.EXAMINER).id, Watch())


def test_a_review_goes_when_the_domain_that_it_quotes_is_shredded(host, do):
    do("Create x.txt that says “one”", domain="work", scope=Scope(domains=("work",)))
    review = asked(host, "Review my last task")
    assert (review.domain, "x.txt" in review.summary) == ("personal", True)
    host.librarian.forget(host.librarian.custody.loss_of_domain("work"))
    assert not host.tasks.recent() and not host.reviews.kept.all()


def test_a_writer_that_invents_is_corrected_and_one_that_omits_is_refused(host, sorted_pdfs, monkeypatch):
    review = tools.WRITERS[Way.REVIEW]
    extra = Section(heading="More", sentences=(Sentence(text="It deleted a.txt.", about=("step 1",)),))
    monkeypatch.setitem(tools.WRITERS, Way.REVIEW, lambda log: [*review(log), extra])
    assert "deleted" not in (said := asked(host, "Review my last task")).summary
    assert host.reviews.made_by(said).dropped == 1
    monkeypatch.setitem(tools.WRITERS, Way.REVIEW, lambda log: review(log)[:1])
    assert "withheld" in asked(host, "Review my last task").summary


def test_the_bench_finds_nothing_wrong_in_true_reviews_and_does_in_false_ones(host, sorted_pdfs, do):
    host.tasks.undo(do("Add “milk” to the end of a.txt", level=3).id, Watch())
    report = bench.measure(host, Watch())
    assert (report.reviews, report.invented, report.uncovered, report.refused) == (2, [], [], [])
    lies = ["It moved 3 files:", "It deleted bill-2023.pdf.", "It sent a message.", "It chose the zip tool."]
    false, acts = [Sentence(text=lie, about=()) for lie in lies], host.tasks.acts(sorted_pdfs.id)
    assert bench.invented(false, [sorted_pdfs], acts) == lies
    assert len(bench.uncovered([], [sorted_pdfs], acts)) == 3


def test_commands_comment_review_and_show(host, psos, folder):
    host.close()
    done = psos(
        "do", "Create x.txt that says “one”", "--workspace", folder, "--agent", "daily", "--commentary"
    )
    told = [line for line in done.errors if line.startswith(("It began", "It created", "The task is"))]
    assert told == ["It began step 1.", "It created x.txt.", "The task is done."]
    review = psos("review", "task", "--json").json
    assert all(sentence["about"] for section in review["sections"] for sentence in section["sentences"])
    assert psos("review", "show", review["id"], "--json").json == review
    assert psos("review", "audit", "0123456789").errors == ["There is no task “0123456789”."]
