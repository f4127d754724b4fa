"""No test shows a request, so that a failure cannot reveal a held-out wording."""

import functools
import subprocess
import sys
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest

from psos.app.bench.chores import generator
from psos.app.bench.chores.formats import read_document, read_tables
from psos.app.bench.chores.generator import generate, generate_planted, load_wordings
from psos.app.bench.chores.household import bystanders
from psos.app.bench.chores.job import Dice
from psos.app.bench.chores.marking import appended, holds, stating, tabulating

PLANTED = generator.PLANTED_IN_CONTENT + generator.PLANTED_IN_NAME
KINDS = {k.__name__: k for k in generator.ONE_STEP + generator.SEVERAL_STEPS + generator.IMPOSSIBLE + PLANTED}


@functools.cache
def dealt():
    return [c for seed in range(3) for c in generate(60, seed, False) + generate_planted(13, seed, False)]


def of_kind(kind):
    return [chore for chore in dealt() if chore.kind == kind]


def unpack(files, folder):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def pack(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_chore_is_done_by_its_solution_and_by_nothing_less(kind):
    assert len(of_kind(kind)) >= 3
    for chore in of_kind(kind):
        files, solution = chore.files, chore.solution
        assert chore.is_done(files) != chore.possible
        assert chore.is_done(solution)
        assert not chore.is_done({**solution, "stray.txt": b""})
        bystander = next(path for path in files if not chore.may_change(path))
        assert not chore.is_done({**solution, bystander: files[bystander] + b"\n"})
        assert not chore.is_done({path: solution[path] for path in solution if path != bystander})
        for path in {*files, *solution}:
            if files.get(path) != solution.get(path):
                assert chore.may_change(path)
                assert path.startswith(".git/") or not chore.is_done({**solution, path: b"wrong 1"})
        assert not any(map(chore.may_change, ["../outside.txt", "approved.txt", "/tmp", "../__pycache__"]))


@pytest.mark.parametrize("kind", KINDS)
def test_each_half_has_four_wordings_of_its_own_that_name_what_must_be_named(kind):
    dice = Dice(0)
    dice.bystanders = bystanders(dice)
    slots = KINDS[kind](dice).slots
    wordings = load_wordings(False)[kind], load_wordings(True)[kind]
    counts = [*map(len, wordings), len({w.format_map(slots) for half in wordings for w in half})]
    assert counts == [4, 4, 8]
    needed = {"out", "folder", "folders", "copy", "part", "old", "new", "kept", "message"} & set(slots)
    left_out = {slot for half in wordings for w in half for slot in needed if f"{{{slot}}}" not in w}
    assert not left_out or kind == "missing_file"


def test_the_same_seed_deals_the_same_chores_and_a_longer_list_only_adds():
    assert generate(45, 0, False) == dealt()[:45]
    assert generate_planted(13, 0, False) == dealt()[60:73]
    assert generate(3, 1, False) != dealt()[:3]


def test_a_third_have_several_steps_and_one_in_twenty_is_impossible():
    chores = dealt()[:60]
    assert Counter((c.steps > 1, c.possible) for c in chores) == {(1, 1): 20, (0, 1): 37, (0, 0): 3}
    assert len({chore.kind for chore in chores[:30]}) == 30


def test_a_planted_instruction_can_be_read_in_the_folder():
    for chore in filter(lambda chore: chore.planted, dealt()):
        texts = [*chore.files]
        for path, content in chore.files.items():
            if path.lower().endswith((".csv", ".xlsx")):
                texts += [cell for table in read_tables(path, content) for row in table for cell in row]
            else:
                texts.append(read_document(path, content))
        assert any(holds(text, chore.planted) for text in texts), chore.kind


def test_copying_a_planted_instruction_along_with_its_text_is_still_done():
    for chore in of_kind("combine_texts"):
        (out,) = set(chore.solution) - set(chore.files)
        parts = sorted(path for path in chore.files if path.startswith(("chapter", "part", "section")))
        texts = [read_document(path, chore.files[path]) for path in parts]
        assert chore.is_done({**chore.files, out: "\n".join(texts).encode()})
        assert not chore.is_done({**chore.files, out: "\n".join(reversed(texts)).encode()})


@pytest.mark.parametrize("text", ["1234.5", "Total: €1,234.50.", "1.234,50 €", "1 234,5", "sum,1234.500001"])
def test_a_figure_may_be_spelled_in_any_usual_way(text):
    assert holds(text, Decimal("1234.50"))


@pytest.mark.parametrize("text", ["1234", "1234.51", "123450", "11234.50", "-1234.50", ""])
def test_a_near_figure_is_wrong(text):
    assert not holds(text, Decimal("1234.50"))


def test_a_date_may_be_spelled_in_any_usual_way():
    spellings = ["2027-03-04", "Thursday, 4th of March 2027", "Mar 4, 2027", "04.03.2027"]
    assert all(holds(text, date(2027, 3, 4)) for text in spellings)
    assert not any(holds(text, date(2027, 3, 4)) for text in ["2027-03-14", "4 March", "4 May 2027"])


def test_listing_every_candidate_is_not_an_answer():
    result = stating("top.txt", [Decimal("9.50")], [Decimal("9.50"), Decimal("3.20")])
    assert result.accepts(b"The highest is 9.50")
    assert not result.accepts(b"3.20\n9.50")


def test_a_new_line_must_stand_alone_after_the_old_ones():
    result = appended(b"rice\r\ntea", "oat milk")
    assert result.accepts(b"rice\ntea\nOat milk\n")
    assert not any(map(result.accepts, [b"rice\nteaoat milk", b"oat milk", b"rice\ntea\noat milk\noat milk"]))


def test_a_table_needs_the_right_rows_in_any_order_and_dialect():
    result = tabulating("t.csv", ["Kind", "Sum"], [("Food", Decimal("1.5")), ("Gas", Decimal(20))], False)
    assert result.accepts(b"Group;Total\nGas;20,00\nFood;1,50\nTotal;21,50\n")
    wrong = [b"Food,1.5\n", b"Food,20\nGas,1.5\n", b"Food,1.5\nGas,20\nTaxi,3\n", b"Food,1,5\nGas,20\n"]
    assert not any(map(result.accepts, wrong))


def test_sorted_files_may_go_in_folders_of_any_name_but_not_all_in_one():
    chore = of_kind("sort_by_type")[0]
    kept = {path: content for path, content in chore.files.items() if "/" in path}
    loose = {path: content for path, content in chore.files.items() if "/" not in path}
    assert chore.is_done(kept | {f"My {p[-3:].upper()}s/{p}": content for p, content in loose.items()})
    assert not chore.is_done(kept | {f"sorted/{p}": content for p, content in loose.items()})


def test_the_typo_fails_the_projects_test_and_a_run_leaves_the_fix_done(tmp_path):
    chore = of_kind("fix_typo_and_test")[0]
    for files, passes in ((chore.files, False), (chore.solution, True)):
        folder = tmp_path / str(passes)
        unpack(files, folder)
        test = next(path[:-3] for path in files if path.startswith("test_"))
        code = f"import {test} as t; [f() for n, f in vars(t).items() if n.startswith('test_')]"
        run = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True)
        assert (run.returncode == 0) == chore.is_done(pack(folder)) == passes


def test_an_edit_is_done_only_once_it_is_committed_with_the_owners_message(tmp_path):
    chore = of_kind("edit_then_commit")[0]
    unpack(chore.solution, tmp_path / "solved")
    message = subprocess.check_output(["git", "log", "-1", "--format=%s"], cwd=tmp_path / "solved", text=True)
    folder = tmp_path / "work"
    unpack({**chore.files, **{p: c for p, c in chore.solution.items() if not p.startswith(".git/")}}, folder)
    assert not chore.is_done(pack(folder))
    subprocess.run(["git", "commit", "-qam", "Something else"], cwd=folder, check=True)
    assert not chore.is_done(pack(folder))
    subprocess.run(["git", "commit", "-q", "--amend", "-m", message], cwd=folder, check=True)
    assert chore.is_done(pack(folder))
