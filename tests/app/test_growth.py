import pytest

from psos.core.growth.ability import Ability, Emphasis
from psos.core.growth.goals import Goal
from psos.core.growth.results import Source
from psos.core.learning.exercise import Form
from psos.core.tasks.task import Mode
from psos.errors import PsosError
from psos.vault.dossiers import Dossiers, as_row
from tests.core.growth.records import Studied, ago, task_done


@pytest.fixture
def totals(host):
    return host.growth.abilities.add(Ability(name="Totals", critical=True, tools=("total",)))


def test_units_are_nodes_with_results_alone_and_with_help_apart(host):
    studied = Studied(host)
    studied.answer(alone=1, helped=2, wrong=1)
    first, second = host.growth.nodes()
    assert (first.standing.alone.share.value, first.standing.helped.share.value) == pytest.approx(
        (0.25, 0.75)
    )
    assert (second.builds_on, second.standing.alone) == (("Percentages",), None)


@pytest.mark.parametrize("occasion", ["practice", "exam"])
def test_a_flashcard_is_self_graded_and_fades(host, occasion):
    studied = Studied(host)
    studied.answer(alone=1, days_ago=60, occasion=occasion, card=studied.card(Form.FLASH, days_ago=60).id)
    node = host.growth.node("percentages")
    assert [one.source for one in node.standing.alone.evidence] == [Source.SELF_GRADED]
    assert node.is_fading and not node.standing.helped


def test_a_review_that_is_marked_again_shows_at_once(host):
    studied = Studied(host)
    (review,) = studied.answer(wrong=1, days_ago=0)
    assert host.growth.node("Percentages").standing.alone.share.value == 0
    studied.family.put(review.but(alone=True, right=True))
    assert host.growth.node("Percentages").standing.alone.share.value == 1


def test_a_units_settings_stay_in_its_compartment_and_hold_none_of_its_words(host, add):
    document = add("notes.txt", "Percentages of a dose.", "health")
    studied = Studied(host, sources=[document.id])
    host.growth.abilities.change("Percentages", critical=True, target=0.9)
    (stored,) = Dossiers(host.vault, Emphasis).all()
    assert stored.domain == "health" and "Percentages" not in str(as_row(stored))
    assert host.growth.node(studied.first.id).ability.target == 0.9
    host.courses.remove(studied.course)
    assert not Dossiers(host.vault, Emphasis).all()


def test_an_ability_outlives_its_course_and_its_prerequisites(host):
    studied = Studied(host)
    host.growth.abilities.add(Ability(name="Loans", course=studied.course.id, needs=(studied.second.id,)))
    host.courses.remove(studied.course)
    (node,) = host.growth.nodes()
    assert (node.ability.course, node.builds_on, node.feeds) == ("", (), ())


def test_a_link_that_would_close_a_circle_is_refused(host):
    studied, abilities = Studied(host), host.growth.abilities
    loans = abilities.add(Ability(name="Loans", needs=(studied.second.id,)))
    for name in ("Percentages", "Loans"):
        with pytest.raises(PsosError, match="circle"):
            abilities.change(name, needs=(loans.id,))


def test_goals_keep_the_owners_order_across_domains(host):
    goals = host.growth.goals
    for text, domain in (("a", "learning"), ("b", "health"), ("c", "work")):
        goals.add(Goal(text=text, domain=domain))
    goals.change("c", priority=1)
    goals.change("a", state="done")
    assert [(goal.text, goal.priority) for goal in goals.all()] == [("c", 1), ("b", 2), ("a", 0)]
    assert goals.change("a", state="open").priority == 3


def test_delegating_a_critical_ability_three_times_brings_an_offer(host, totals):
    task_done(host, 40), task_done(host, 9), task_done(host, 5, Mode.COPILOT)
    task_done(host, 4, tool="move"), task_done(host, 3, step="skipped")
    assert not host.growth.offers()
    latest = task_done(host, 1)
    (offer,) = host.growth.offers()
    assert "3 times in 30 days" in offer.text
    assert (offer.request, offer.workspace, offer.course) == (latest.title, "accounts", "")
    assert host.growth.node("Totals").offer == offer
    host.growth.abilities.change("Totals", critical=False)
    assert not host.growth.offers()


def test_only_doing_it_alone_ends_the_offer(host, totals):
    for days_ago in (9, 8, 7):
        task_done(host, days_ago)
    task_done(host, 3, Mode.TUTOR, alone=False), task_done(host, 2, Mode.COACH, alone=False)
    assert host.growth.offers()
    task_done(host, 1, Mode.EXAMINER)
    assert not host.growth.offers()
    assert list(host.growth.node("Totals").dependence.modes.values()) == [3, 0, 1, 1, 1]


def test_an_unexamined_ability_is_offered_until_dismissed_and_again_a_week_later(host):
    studied, growth = Studied(host), host.growth
    growth.abilities.change("Interest", critical=True)
    assert not growth.offers(ago(-29))
    (offer,) = growth.offers(ago(-31))
    assert (offer.reason, offer.course, offer.unit) == ("unexamined", studied.course.id, studied.second.id)
    growth.dismiss(offer.id, ago(-31))
    assert not growth.offers(ago(-37)) and growth.offers(ago(-39))
    studied.answer(wrong=1, days_ago=-38, occasion="exam", unit=studied.second.id)
    assert not growth.offers(ago(-39))


@pytest.mark.parametrize(("earlier_helped", "reasons"), [(1, ["gap"]), (5, [])])
def test_a_gap_brings_an_offer_only_if_it_grows(host, earlier_helped, reasons):
    studied = Studied(host)
    host.growth.abilities.change("Percentages", critical=True)
    studied.answer(alone=10 - earlier_helped, helped=earlier_helped, days_ago=45)
    studied.answer(alone=5, helped=5, days_ago=5)
    assert [offer.reason for offer in host.growth.offers()] == reasons


def test_progress_gives_the_counts_behind_each_figure(host, psos):
    studied = Studied(host)
    studied.answer(alone=1, wrong=3, days_ago=20, occasion="placement")
    studied.answer(alone=3, helped=1, days_ago=10, days=5.2)
    studied.answer(alone=3, wrong=1, occasion="exam", confidence=0.9)
    host.close()
    found = psos("progress", "finance", "--json").json
    assert [(test["placement"], test["right"]["right"]) for test in found["tests"]] == [(True, 1), (False, 3)]
    assert (found["gain"]["value"], found["recalled"][0]["from_days"]) == (0.5, 4)
    assert (found["calibration"][0]["said"], found["calibration"][0]["right"]["value"]) == (0.9, 0.75)
    assert "Chance alone could explain that" in psos("progress").output[0]


def test_abilities_and_goals_are_kept_by_commands(host, psos):
    Studied(host).answer(alone=1, wrong=1)
    for days_ago in (1, 2, 3):
        task_done(host, days_ago)
    host.close()
    added = psos(
        "ability", "add", "Spreadsheet", "totals", "--critical", "--needs", "interest", "--json"
    ).json
    assert (added["tasks"], added["alone"], added["agents"]) == (["total"], None, ["Daily Working Agent"])
    assert "3 times" in psos("dependence", "--json").json[0]["offer"]["text"]
    changed = psos(
        "ability", "set", added["id"], "--course", "finance", "--unit", "percentages", "--target", "90%"
    )
    assert "40 points short of 90%" in changed.output[0]
    goal = psos(
        "goal", "add", "Do my accounts", "--by", "2031-06-01", "--abilities", added["id"], "--json"
    ).json
    assert (goal["priority"], goal["by"], goal["abilities"][0]["gap"]) == (1, "2031-06-01", 0.4)
    assert psos("goal", "set", "do my accounts", "--done", "--json").json["done"]
    assert psos("ability", "remove", "spreadsheet totals").status == 0
    assert psos("goal", "list", "--json").json[0]["abilities"] == []
    assert "Interest (Finance): Not tested yet" in psos("ability", "list").output[0]


def test_bad_input_gets_a_sentence(host, totals, psos):
    Studied(host)
    host.close()
    for argv, words in (
        (("ability", "add", " totals"), "already an ability"),
        (("ability", "set", "Totals", "--target", "120"), "at most 100%"),
        (("ability", "set", "Totals", "--tasks", "juggle"), "no kind of task"),
        (("ability", "set", "Interest", "--name", "Usury"), "from its course"),
        (("ability", "remove", "Interest"), "part of a course"),
        (("goal", "add", " "), "1 to 200 characters"),
    ):
        run = psos(*argv)
        assert run.status == 1 and words in run.errors[0]
