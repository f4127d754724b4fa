from datetime import date, timedelta

import pytest

from psos.agents.specialists.development.matching import days_in
from psos.agents.specialists.development.review import review
from psos.agents.specialists.development.wishes import activity, frequency
from psos.app.learning import starter
from psos.app.tasks import Brief
from psos.core.development import diary, habits
from psos.core.development.habit import WEEK, Habit, monday_of
from psos.core.development.week import Effort, Progress, Week
from psos.core.growth.ability import Ability
from psos.core.growth.goals import Goal
from psos.core.identity.contact import Contact, State
from psos.core.learning.card import Review
from psos.core.learning.recall import Grade
from psos.core.process.account import as_lines
from psos.core.tasks.task import Step
from psos.errors import PsosError
from psos.progress import Watch

FRIDAY = date(2031, 3, 7)


@pytest.mark.parametrize(
    ("words", "name", "days"),
    [
        ("I want to run three times a week", "Run", 3),
        ("i'd like to make my bed every morning.", "Make my bed", 7),
        ("Set up a habit of rowing on Tuesdays and Fridays", "Rowing", 2),
        ("I plan to brush the dog twice a day", "Brush the dog", 7),
        ("I want to read 20 pages a day", "Read 20 pages", 7),
        ("I want to start knitting", "Knitting", None),
    ],
)
def test_a_habit_and_how_often_are_read_from_a_wish(words, name, days):
    found, rest = frequency(words)
    assert (activity(rest), found) == (name, days)


@pytest.mark.parametrize(
    ("words", "back"),
    [
        ("on Friday", [0]),
        ("last Friday", [7]),
        ("Monday and Wednesday", [4, 2]),
        ("two days ago", [2]),
        ("hm", []),
    ],
)
def test_days_are_read_as_the_latest_such(words, back):
    assert days_in(words, FRIDAY) == [FRIDAY - timedelta(days) for days in back]


def test_a_week_gets_at_most_three_suggestions_each_from_its_records():
    monday, ability = monday_of(FRIDAY), Ability(name="Verbs")
    days = frozenset({monday - WEEK, monday - 2 * WEEK})
    week = Week(
        monday,
        FRIDAY,
        (Goal(text="Speak Czech", abilities=(ability.id,)), Goal(text="Old", by=monday), Goal(text="Vague")),
        (Progress(ability, "Czech", 0.5, 0.4, 6, False, ""),),
        (Habit(name="Run", per_week=3, since=monday - 3 * WEEK, days=days),),
        (Effort("work", handed_over=2, records=("task a",)), Effort("learning")),
        (Effort("work"), Effort("learning")),
    )
    *sections, ahead = review(week)
    assert all(sentence.about for section in (*sections, ahead) for sentence in section.sentences)
    assert "Verbs: 50% right without help, from 40% before this week." in "\n".join(as_lines(sections))
    assert [sentence.text[:22] for sentence in ahead.sentences] == [
        "Study “Verbs” once in ",
        "Try “Run” 1 day a week",
        "Set some time aside fo",
    ]
    assert not review(Week(monday, FRIDAY, efforts=(Effort("work"),), earlier=(Effort("work"),)))


@pytest.fixture
def say(host, monkeypatch):
    for module in (diary, habits):
        monkeypatch.setattr(module, "day_of", lambda _: FRIDAY)

    def say(words, tool):
        task = host.tasks.open(words, Brief(agent="development"), Step(tool=tool, words=words))
        return host.tasks.resume(task.id, Watch())

    return say


def test_a_habit_is_started_ticked_off_and_undone_in_plain_words(host, say):
    started = say("I want to run three times a week", "start_habit")
    asking = say("I want to call my mum", "start_habit")
    host.tasks.reply(asking.id, "once", Watch())
    ticked = say("I ran today", "tick_habit")
    assert ticked.summary == "Ticked off “Run” for Fri 7 Mar. This week: 1 of 3 days."
    assert "already" in say("went running", "tick_habit").summary
    assert "nothing" in say("I didn't run yesterday", "tick_habit").summary
    assert say("I fed the cat", "tick_habit").question
    assert say("I will run tomorrow", "tick_habit").state == "blocked"
    say("I called my mum on Tuesday but didn't run", "tick_habit")
    assert [len(habit.days) for habit in host.weeks.habits.all()] == [1, 1]
    assert "“Run”: 1 of 3 days" in say("How did my week go?", "review_week").summary

    assert host.tasks.undo(started.id, Watch()).kept
    host.tasks.undo(ticked.id, Watch()), host.tasks.undo(started.id, Watch())
    assert [habit.name for habit in host.weeks.habits.all()] == ["Call my mum"]


def test_at_level_one_a_habit_waits_for_approval(host, say):
    host.rulebook.set_level("development", 1)
    say("I want to swim twice a week", "start_habit")
    host.tasks.decide(host.tasks.approvals()[0].id, True, Watch())
    (waiting,) = host.tasks.approvals()
    assert host.tasks.preview(waiting, Watch()).heading == "Start the habit “Swim”: 2 days a week"
    assert not host.weeks.habits.all()


def test_the_week_counts_study_and_tasks_but_no_compartment_and_no_isolated_agent(host, do):
    course, task = starter.start(host.courses), do("What is 17% of 1200?")
    answer = Review(made=task.made, card="c", unit=course.units[0], grade=Grade.GOOD, alone=True, right=True)
    host.courses.family(course).put(answer.but(seconds=120))
    host.growth.goals.add(Goal(text="Learn well", abilities=(course.units[0],)))
    host.growth.goals.add(Goal(text="Lower my blood pressure", domain="health"))

    def week():
        return "\n".join(as_lines(host.weeks.review(diary.day_of(task.made), Watch()).sections))

    text = week()
    assert "You gave 1 answer towards it" in text and "1 answer in Learn, in about 2 minutes" in text
    assert "1 task that agents did for you" in text
    assert "blood" not in text and "health" not in text.lower()
    host.doors.governance.contacts.set("daily", Contact(state=State.ISOLATED))
    assert "agents did" not in week()
    with pytest.raises(PsosError, match="compartment"):
        host.weeks.habits.add("Take my pills", 7, "health")


def test_a_handoff_brings_back_no_goal_from_a_domain_that_the_asker_may_not_read(host, do):
    host.growth.goals.add(Goal(text="Pay off the loan", domain="finance"))
    profiles = host.doors.governance.profiles
    daily = profiles.get("daily")
    profiles.revise(daily.but(scope=daily.scope.but(domains_out=("finance",))))
    task = do("Copy a.txt to b.txt, then show me how my week went")
    assert task.state == "done" and "loan" not in task.model_dump_json()


def test_commands_keep_habits_and_refuse_what_makes_no_sense(say, host, psos):
    with pytest.raises(PsosError, match="1 to 7 days"):
        host.weeks.habits.add("Run", 9)
    with pytest.raises(PsosError, match="today, or a day in the past"):
        host.weeks.habits.tick(host.weeks.habits.add("Run", 2).id, FRIDAY + timedelta(1))
    host.close()
    assert psos("habit", "tick", "run", "--on", "2031-03-04", "--json").json["days"] == ["2031-03-04"]
    (habits_section, *_) = psos("week", "--of", "2031-03-04", "--json").json["sections"]
    assert habits_section["sentences"][0]["text"].startswith("“Run”: 1 of 2 days")
