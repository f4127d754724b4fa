import re
from pathlib import Path

import pytest

from psos.agents.tasks.planner import plan
from psos.agents.tools.registry import TOOLS
from psos.app.tasks import Brief
from psos.core.tasks.manifest import shipped_tools, specialists_tools
from psos.progress import Watch
from tests.agents.tools.desk import step

NAMED_IN_EXAMPLES = "notes.md report.pdf letter.txt essay.md shopping.txt plan.md a.txt b.txt names.txt"


def refusals(host):
    return sum(not event.allowed for event in host.audit.latest(10_000))


def test_every_manifest_has_a_function_and_tests():
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    driven = set(re.findall(r'\b(?:do|step)\(\s*"(\w+)"', tests))
    assert set(shipped_tools()) == driven
    assert {*shipped_tools(), *specialists_tools()} == set(TOOLS)


def test_each_manifests_example_is_planned_as_its_tool(desk, host):
    desk.put(f"{NAMED_IN_EXAMPLES} app.ini draft.md expenses.csv")
    missed = {}
    for name, manifest in shipped_tools().items():
        if (request := manifest.example).startswith("…"):
            continue  # the end of a request, which the step before it takes over
        request = request.replace("Show me notes.txt", "Show me notes.md")  # which another example creates
        door = host.doors.for_task(host.tasks.open(request, Brief(str(desk.folder))), Watch(), lambda _: None)
        tools = [planned.tool for planned in plan(door, request)]
        if name not in tools or "" in tools:
            missed[request] = tools
    assert missed == {}


def test_the_example_of_a_write_up_is_carried_out_by_the_step_before_it(desk):
    desk.do("calculate", shipped_tools()["save"].example.replace("…", "Work out 6 * 7"))
    assert (desk.made(), desk.read("report.docx").text) == ("report.docx", "42")


@pytest.mark.parametrize("reply", ["Never mind.", "no", "cancel"])
def test_a_reply_that_calls_the_step_off_is_not_taken_for_a_name(desk, reply):
    desk.put("a.txt").do("move", "Move a.txt", files="a.txt")
    desk.reply(reply)
    assert "called it off" in desk.refusal()


def test_a_result_that_is_not_saved_is_in_what_the_task_says(desk):
    assert desk.put("a.pdf b.txt").do("list", "List the PDFs", files="the PDFs").summary.endswith("\na.pdf")


def test_an_oversized_result_is_cut_visibly_on_the_screen_and_is_whole_in_a_file(desk):
    words = "Run `print('x' * 30000)` in Python"
    assert desk.do("python", words).summary.endswith("… and 10,000 more characters")
    desk.do("python", f"{words} into x.txt", into="x.txt")
    assert desk.changes() == {"x.txt": b"x" * 30000 + b"\n"}


def test_a_result_that_was_cut_is_never_saved_as_if_it_were_whole(desk):
    desk.put({"a.txt": "word " * 9000})
    desk.run(step("show", "Show a.txt", files="a.txt"), step("save", "Save it as b.txt", into="b.txt"))
    assert "too long" in desk.refusal()


@pytest.mark.parametrize("path", ["../out.txt", "{outside}/out.txt", "link/out.txt"])
def test_no_tool_follows_a_path_out_of_the_folder(desk, host, tmp_path, path):
    (outside := tmp_path / "outside").mkdir()
    for secret in (outside / "out.txt", tmp_path / "out.txt"):
        secret.write_text("secret")
    desk.put("a.txt").folder.joinpath("link").symlink_to(outside)
    path, refused = path.format(outside=outside), refusals(host)
    for attempt in (
        step("show", f"Show {path}", files=path),
        step("delete", f"Delete {path}", files=path),
        step("write", f'Overwrite {path} with "x"', into=path, text='"x"'),
        step("copy", f"Copy a.txt to {path}", files="a.txt", into=path),
        step("rename", f"Rename a.txt to {path}", files="a.txt", into=path),
    ):
        desk.run(attempt)
        assert re.search("outside|link", desk.refusal())
    assert (outside / "out.txt").read_text() == (tmp_path / "out.txt").read_text() == "secret"
    assert refusals(host) == refused + 5
