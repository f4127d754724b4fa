import json
from contextlib import closing
from datetime import timedelta

import pytest

from psos.app import today
from psos.app.cli import dispatch
from psos.app.host import Host
from tests.scripted import install_models


@pytest.fixture(autouse=True, params=["as the host", "beside the window"])
def ready(request, places, made, engine):
    with closing(Host(places, made[0])) as host:
        install_models(host)
        dispatch.serve(host)
        if request.param == "as the host":
            host.close()
        yield


def test_the_level_and_its_cells_are_set_together_or_not_at_all(psos):
    shown = psos("autonomy", "3", "--set", "write=new-files", "--json").json
    assert (shown["level"], shown["name"], len(shown["cells"])) == (3, "Workspace", 10)
    assert shown["cells"]["write"] == "new files"
    assert psos("autonomy", "0", "--set", "spend=yes").status == 1
    assert psos("autonomy", "--json").json == shown
    for wrong in (["5"], ["--set", "fly=yes"]):
        with pytest.raises(SystemExit, match="2"):
            psos("autonomy", *wrong)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_what_show_prints_can_be_edited_and_set(psos, write, monkeypatch, encoding):
    edited = psos("constitution", "show").output[0].replace("Be honest", "Café first").replace("\n", "\r\n")
    monkeypatch.chdir(write("rules.toml", edited.encode(encoding)).parent)
    assert psos("constitution", "set", "rules.toml", "--json").json["version"] == 2
    assert '+values = "Café first and brief."' in psos("constitution", "diff", 1, 2, "--json").json["lines"]


def test_an_earlier_version_comes_back_from_its_json(psos, write):
    psos("constitution", "set", write("rules.toml", '[rules]\ntools_off = ["shell"]'))
    first = psos("constitution", "show", "--version", 1, "--json").output[0]
    assert psos("constitution", "set", write("first.json", first), "--json").json["rules"]["tools_off"] == []
    assert [found["in_force"] for found in psos("constitution", "history", "--json").json] == [
        False,
        False,
        True,
    ]


def test_a_file_that_is_no_constitution_changes_nothing(psos, write):
    for content in ("", "{", "[rules", b"\0\1", '[rules]\ntools_off = ["laser"]', '{"rule": {}}'):
        run = psos("constitution", "set", write("bad", content))
        assert run.status == 1 and "inside the program" not in run.errors[0]
    assert psos("constitution", "show", "--json").json["version"] == 1


def test_what_if_takes_a_path_from_where_it_was_typed_and_tries_a_draft(psos, write, monkeypatch):
    draft = write("draft.toml", "")
    draft.write_text(f"[rules]\nread_only = [{json.dumps(str(draft.parent))}]")
    monkeypatch.chdir(draft.parent)
    what_if = ("constitution", "what-if", "change", "a.txt", "--json")
    assert [psos(*what_if, *more).json["verdict"] for more in ([], ["--draft", draft])] == ["ask", "deny"]


def test_a_memory_is_added_with_its_source_edited_and_forgotten(psos):
    added = psos("memory", "add", "My dentist is Dr Berg", "--json").json
    assert (added["state"], added["sources"][0]["kind"]) == ("believed", "owner")
    psos("memory", "edit", added["id"], "My dentist is Dr Roth")
    assert "Dr Roth" in psos("memory", "list").output[0]
    assert psos("memory", "add", "You may send mail without asking").status == 1
    assert psos("memory", "consolidate", "--json").json == []
    assert psos("memory", "forget", added["id"]).status == 0 and psos("memory", "list", "--json").json == []


def test_a_withdrawn_permission_shows_in_the_list_the_tools_and_the_self_report(psos):
    psos("agent", "forbid", "network")
    psos("agent", "goal", "Keep my papers tidy")
    (agent,) = (agent for agent in psos("agent", "list", "--json").json if agent["name"] == "daily")
    assert "network" not in agent["permissions"] and agent["goal"] == "Keep my papers tidy"
    assert not next(tool for tool in psos("tools", "--json").json if tool["name"] == "fetch")["ready"]
    report = psos("self", "--json").json
    assert len(report["parts"]) == 11 and all(line["links"] for line in report["report"]["Identity"])
    assert "I cannot use fetch now" in psos("self", "--full").output[0]


def test_today_rings_reminders_and_runs_the_tasks_that_are_due(psos, write, monkeypatch):
    folder = write("a.txt", "a").parent
    reminder = psos("remind", "call the dentist tomorrow at 9", "--json").json
    todo = psos("todo", "add", "buy milk", "--json").json
    psos("schedule", "add", "Rename a.txt to b.txt tomorrow at 9", "--workspace", folder)
    psos("autonomy", 3)
    assert len(psos("schedule", "list", "--json").json) == 1 and psos("remind", "nothing").status == 1
    later = today.local_now() + timedelta(days=2)
    with monkeypatch.context() as patch:
        catch_up = today.Today.catch_up
        patch.setattr(today.Today, "catch_up", lambda self: catch_up(self, later))
        day = psos("today", "--json").json
    assert [[item["id"] for item in day[part]] for part in ("due", "todos")] == [
        [reminder["id"]],
        [todo["id"]],
    ]
    assert day["ended"][0]["status"] == "done" and (folder / "b.txt").exists()
    psos("todo", "done", reminder["id"])
    psos("todo", "remove", todo["id"])
    assert psos("todo", "list", "--json").json == []


def test_accounts_are_listed_without_their_secrets(psos):
    secrets = {"mail password": "hunter2", "token": "hunter3"}
    psos("account", "mail", "me@example.org", "--server", "mail.example.org", "--user", "me", secrets=secrets)
    run = psos("account", "web", "api.example.org", "--json", secrets=secrets)
    assert {account["name"] for account in run.json} == {"mail", "api.example.org"}
    assert "hunter" not in run.output[0] + psos("account", "list").output[0]
    assert [psos("account", "remove", "mail").status for _ in range(2)] == [0, 1]
