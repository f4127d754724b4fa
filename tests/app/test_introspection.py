import re
from datetime import datetime, timedelta

import pytest

from psos.core.broker.message import Fate, Message
from psos.core.identity.contact import Contact, State
from psos.core.identity.heredity import Order
from psos.core.identity.profile import Action
from psos.core.imaging import extra
from psos.core.inference.jobs import Role
from psos.core.inference.models import Installed
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, answer, stored


def said(host, part, agent="daily"):
    return " ".join(line.text for line in host.introspection.model(agent).parts[part])


def offered(host, agent):
    return " ".join(line.text for line in host.introspection.abilities(agent))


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
    assert "No longer holds: the chat model scripted-chat" in said(host, "History")


def test_a_withdrawn_permission_shows_as_a_limit_and_in_the_history(host):
    assert "delete" in said(host, "Tools and authority")
    host.rulebook.permit("daily", Action.WRITE, False)
    assert "delete" not in said(host, "Tools and authority")
    assert re.search(r"I cannot use [\w, ]*delete[\w, ]* now", said(host, "Limits of knowledge"))
    assert "No longer holds: permission to write" in said(host, "History")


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


def test_a_child_speaks_of_its_own_making_work_and_accounts_and_never_of_its_parents(host, do):
    host.rulebook.add_mail_account("me@example.org", "mail.example.org", 587, "me", "secret")
    task = do(CREATE)
    host.today.add("task", "list the files tomorrow at 9")
    host.foundry.make(Order(name="grant", how="clone", parents=("daily",)))
    whole = repr((host.introspection.model("grant"), host.introspection.report("grant")))
    assert "cloned from daily" in whole and "lent to me: none" in whole
    assert not any(theirs in whole for theirs in (task.id, "b.txt", "Scheduled"))
    assert "Scheduled" in said(host, "Task state") and "lent to me: mail" in said(host, "Tools and authority")
    assert "Not now: email. You have not lent" in offered(host, "grant")
    with pytest.raises(PsosError, match="daily agent's"):
        host.introspection.report("grant", task.id)
    host.foundry.retire("grant")
    assert "retired" in offered(host, "grant") and "files" not in offered(host, "grant")


def test_a_specialist_offers_only_what_it_has(host, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda: False)
    assert extra.MISSING in offered(host, "imaging")
    for agent in host.rulebook.profiles.all():
        held = {state.manifest.name for state in host.introspection.tools(agent.name)}
        text = offered(host, agent.name)
        assert held <= set(agent.scope.tools)
        assert ("delete files" in text) == ("delete" in held)
        assert ("with quotes" in text) == ("questions" in agent.scope.task_kinds)


def test_relationships_follow_the_broker_and_hold_no_messages_text(host):
    for fate in Fate:
        host.broker.log.add(Message(sender="daily", receiver="process", text="zebra", state=fate))
    host.doors.governance.contacts.set("health", Contact(state=State.ISOLATED))
    assert "sent process 1 message, and received 0" in (daily := said(host, "Relationships"))
    assert "health" not in daily and "zebra" not in daily
    assert "send to: nobody" in (health := said(host, "Relationships", "health")) and "process" not in health
