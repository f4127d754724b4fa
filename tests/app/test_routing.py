import json

import pytest

from psos.agents.specialists.choosing import own_step
from psos.app.bench.agents import routing as bench
from psos.app.tasks import Brief
from psos.core.identity.contact import State
from psos.core.identity.heredity import Order
from psos.core.identity.profile import Action
from psos.core.inference.jobs import Choose
from psos.core.release.release import Overlay
from psos.core.tasks.manifest import Manifest
from psos.errors import PsosError
from psos.progress import Watch
from psos.vault.library.library import Scope

QUESTION, ON_HEALTH = "When does the lease end?", "What did my doctor say about my blood test results?"


@pytest.fixture
def route(host):
    return lambda request, *domains, **more: host.router.route(
        request, Watch(), Scope(domains=domains), **more
    )


@pytest.fixture
def clone(host):
    return lambda name, **order: host.foundry.make(Order(name=name, how="clone", parents=("daily",), **order))


def test_each_kind_of_request_goes_to_its_agent_without_the_chat_model(route, engine):
    expected = {
        QUESTION: ("daily", "questions", ""),
        "Move booking.txt into the Pizza folder": ("daily", "files", ""),
        "Quiz me on the Romans": ("learning", "exams", ""),
        ON_HEALTH: ("health", "health", ""),
        "Deblur moon.png": ("imaging", "imaging", "restore_image"),
        "Book me a flight to Oslo": ("", "outside", ""),
        "Prescribe me something for my cough": ("", "clinical advice", ""),
        "Create an agent for my boat": ("", "new agent", ""),
    }
    for request, wanted in expected.items():
        assert ((found := route(request)).agent, found.kind, found.tool) == wanted, request[:50]
        assert found.why.startswith("This is" if found.agent else "No agent covers this: ")
    assert route("Summarise this report: " + "The committee met in May. " * 400).agent == "daily"
    assert not any(isinstance(job, Choose) for job in engine.jobs)
    with pytest.raises(PsosError, match="empty"):
        route(" ")


def test_a_niche_agent_wins_its_own_subject_and_no_other(host, route, clone):
    clone("grant", goal="my NSF grant on coral reefs")
    found = route("When is the NSF report on the reefs due?")
    assert (found.agent, found.others[0].name) == ("grant", "daily") and "own subject" in found.why
    assert "reef" not in found.model_dump_json()
    assert route(QUESTION).agent == "daily" and route(QUESTION, without=["daily"]).agent == "grant"
    host.foundry.retire("grant")
    assert route("When is the NSF report on the reefs due?").agent == "daily"


def test_an_agent_that_is_called_on_gets_only_what_it_may_take(route, clone):
    clone("grant", permissions=(Action.READ, Action.INFER, Action.PLAN))
    assert (found := route(f"@grant {QUESTION}")).agent == "grant" and found.is_named
    found = route("@grant delete the old logs")
    assert found.agent == "daily" and "the grant agent has no permission to change anything" in found.why
    assert not route("Ask the daily agent to buy me a laptop").agent


def test_named_domains_go_to_the_agent_that_covers_most_of_them(host, route):
    assert route(QUESTION, "health").agent == "health"
    assert route(QUESTION, "health", "work", "finance").agent == "daily"
    assert ((found := route(ON_HEALTH, "work")).agent, found.kind) == ("daily", "questions")
    assert found.why == "This is a question."
    assert "without your consent" in route("Quiz me on the Romans", "health").why


def test_routing_goes_on_whatever_becomes_of_the_daily_agent(host, route):
    host.family.set_state("daily", State.ISOLATED)
    assert route("Fetch https://example.org/news").ranking[0].fit.readiness == 0
    host.rulebook.permit("daily", Action.INFER, False)
    assert route(QUESTION).why == "No agent covers this: the daily agent has no permission to use a model."
    host.foundry.retire("daily")
    assert route("Quiz me on the Romans").agent == "learning"


def test_requests_that_the_owner_keeps_handing_over_end_up_there_also_after_a_restart(
    host, route, clone, reopen
):
    clone("second")
    host.router.settle(route(QUESTION), "second", True)
    assert route(QUESTION).agent == "daily"
    for _ in range(10):
        host.router.settle(route(QUESTION), "second", True)
    router = reopen().router
    assert [router.route(r, Watch()).agent for r in (QUESTION, "Delete a.txt")] == ["second", "daily"]


def test_an_added_tool_makes_its_holder_cover_what_nobody_did(host, route, clone):
    fields = {"family": "home", "summary": "Lights", "example": "", "effects": "", "check": "", "pin": "a"}
    tool = Manifest(
        name="home.lamp", version=1, actions=(), cost="code", strength=0, source="server", **fields
    )
    host.doors.records.tools.put(tool)
    assert not route(request := "Turn off the lights with home.lamp").agent
    holder = clone("house")
    host.doors.governance.profiles.revise(holder.but(scope=holder.scope.but(tools=("home.lamp",))))
    assert route(request).agent == "house"


def test_where_a_release_allows_it_the_chat_model_settles_a_near_tie(host, route, engine):
    ranking = host.doors.releases.base.settings["ranking"] | {"tie": 99, "model_weight": 20}
    model = host.doors.models.active()["chat"].fingerprint
    host.doors.releases.fit("daily", model, Overlay(settings={"ranking": ranking}))
    engine.choices["choose_agent"] = "learning"
    assert route("Explain fractions with a few exercises").agent == "learning"
    engine.choices["choose_agent"] = "everyday"
    assert route("Explain fractions with a few exercises").agent == "daily"


def test_the_planner_gives_a_specialists_tool_only_for_what_is_its_work(host, engine):
    def tool(agent, request):
        task = host.tasks.open(request, Brief(agent=agent))
        step = own_step(host.doors.for_task(task, Watch(), lambda task: None), request)
        return step and step.tool

    assert not tool("learning", "Deblur moon.png") and not engine.jobs
    assert tool("imaging", "Deblur moon.png") == "restore_image"
    assert tool("health", "Show a timeline of my health records") == "health_timeline"
    for agent in ("imaging", "health", "daily"):
        assert not tool(agent, "Rename a.txt to b.txt")


def test_the_command_routes_each_line_even_before_there_is_a_model(psos, made):
    run = psos("route", "-", "--json", lines=[QUESTION, "Order me a pizza"])
    taken, refused = map(json.loads, run.output)
    assert (run.status, taken["agent"], refused["agent"]) == (0, "daily", None)
    assert taken["ranking"][0]["name"] == "daily" and "other kinds" in taken["gates"]["learning"]


def test_the_benchmark_reports_refusals_beside_coverage(host, write):
    cases = write("cases.toml", f"daily = '''\n{QUESTION}\nOrder a pizza'''\nnone = 'Book me a taxi'")
    report = bench.measure(host, Watch(), cases)
    assert [(s.hits, s.of) for s in (report.right, report.refused, report.coverage)] == [
        (1, 2),
        (1, 1),
        (1, 2),
    ]
    with pytest.raises(PsosError, match="built-in agent"):
        bench.measure(host, Watch(), write("bad.toml", "somebody = 'Hello'"))
