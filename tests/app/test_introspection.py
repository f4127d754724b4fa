from datetime import datetime, timedelta

from psos.core.identity.profile import Action
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, answer, stored


def said(host, part):
    return " ".join(line.text for line in host.introspection.model("daily").parts[part])


def chance(host, tool):
    return next(state.chance for state in host.introspection.tools("daily") if state.manifest.name == tool)


def test_the_self_model_has_eleven_parts_and_each_line_of_it_links_to_a_record(host, do):
    tasks = {do(request).id for request in (CREATE, REPLACE, "Delete nothing.txt")}
    model = host.introspection.model("daily")
    reports = [host.introspection.report("daily", task) for task in tasks]
    parts = [lines for whole in (model.parts, *reports) for lines in whole.values()]
    assert len(model.parts) == 11
    assert all(lines and all(line.links for line in lines) for lines in parts)
    assert {link.id for ls in parts for line in ls for link in line.links if link.kind == "task"} == tasks
    assert host.introspection.model("daily").version == model.version


def test_competence_comes_from_checked_outcomes_and_decays_after_a_model_swap(host, do, places):
    assert chance(host, "write") is None
    first = do(CREATE)
    once = chance(host, "write")
    do('Create c.txt that says "hi"')
    assert 0.5 < once < chance(host, "write")
    host.tasks.undo(first.id, Watch())
    assert chance(host, "write") == once
    assert "predates" not in said(host, "Limits of knowledge")
    (path := places.models / "other.gguf").write_text("other")
    host.doors.models.activate(Installed.of("other", Role.CHAT, path))
    assert 0.5 < chance(host, "write") < once
    assert "predates a change of model or tool for: write" in said(host, "Limits of knowledge")
    assert "my model went from scripted-chat to other" in said(host, "History")


def test_a_withdrawn_permission_shows_as_a_limit_and_in_the_history(host):
    assert "delete" in said(host, "Tools and authority")
    host.rulebook.permit("daily", Action.WRITE, False)
    assert "delete" not in said(host, "Tools and authority")
    assert "I cannot use delete now" in said(host, "Limits of knowledge")
    assert "my permissions went from" in said(host, "History")


def test_the_history_holds_only_that_days_tasks_and_none_from_a_compartment(host, do):
    do(CREATE), do('Create iron.txt that says "dose"', domain="health")
    today, usual = datetime.now().astimezone().date(), host.vault.chosen(())
    lines = host.introspection.history("daily", today, today, "today", usual)
    assert (len(lines), CREATE in lines[1].text) == (2, True)
    assert "iron" not in repr(host.introspection.report("daily"))
    earlier = today - timedelta(days=2)
    assert "no task" in host.introspection.history("daily", earlier, earlier, "then", usual)[0].text


def test_none_of_the_owners_text_reaches_the_system_store(host, do, write):
    write("zebra.txt", "zebra")
    host.tasks.undo(answer(host, do('Replace "zebra" with "zebras" in zebra.txt')).id, Watch())
    for request in (
        "Remember that I like zebras",
        "Remind me to feed the zebra tomorrow",
        "Show ../zebra.md",
    ):
        do(request)
    host.today.catch_up(), host.introspection.report("daily")
    assert "zebra" in stored(host.vault.domain("personal").store, "dossier")
    assert "zebra" not in stored(host.vault.system, "entry", "audit").lower()
