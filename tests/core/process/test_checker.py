import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psos.agents.specialists.process.tools import WRITERS
from psos.core.effects.changes import Change, Kind, Version
from psos.core.governance.audit import Event
from psos.core.process.account import Section, Sentence
from psos.core.process.checker import Unfaithful, checked, fault
from psos.core.process.entries import entries_of
from psos.core.process.log import Entry, Log, What
from psos.core.process.trail import trail
from psos.core.tasks.acts import Act, Changes, Stage
from psos.core.tasks.checks import Finding
from psos.core.tasks.preview import Preview, heading
from psos.core.tasks.task import Contract, Outcome, State, Step, Task

MOVES = tuple(Change(kind=Kind.MOVE, path=name, to=f"Bills/{name}") for name in ("gas.pdf", "rent 5.pdf"))
ENTRIES = {
    entry.id: entry
    for entry in (
        Entry("step 1", What.STEP, "Sort the bills", state="done", step=0, tool="sort"),
        Entry("act", What.ACT, "Move 2 files", "changes", "made", 0, changes=MOVES, lines=("a line",)),
        Entry("unmade", What.ACT, "Move 2 files", "changes", "declined", 0, changes=MOVES),
        Entry("leave", What.LEAVE, "A rule.", "Move 2 files", "declined", 0),
        Entry("check", What.CHECK, "It reads back", state="failed", step=0),
    )
}
VERSION = Version(digest="d", size=1)


def sentence(text, *about, shown=()):
    return Sentence(text=text, about=about, shown=shown)


@pytest.mark.parametrize(
    "true",
    [
        sentence("It moved gas.pdf and rent 5.pdf into Bills.", "act"),
        sentence("Two files were moved.", "act", shown=("a line",)),
        sentence("With the sort tool it set about “Sort the…”", "step 1"),
        sentence("You declined.", "leave"),
    ],
)
def test_a_sentence_in_other_words_stands_if_its_record_bears_it_out(true):
    assert not fault(true, ENTRIES)


@pytest.mark.parametrize(
    "invented",
    [
        sentence("It moved gas.pdf."),
        sentence("It moved gas.pdf.", "step 9"),
        sentence("It moved gas.pdf.", "step 1"),
        sentence("It moved gas.pdf.", "unmade"),
        sentence("It moved water.pdf.", "act"),
        sentence("It moved old-gas.pdf.", "act"),
        sentence("It moved gas.pdf into Taxes.", "act"),
        sentence("It moved 5 files.", "act"),
        sentence("It moved seven files.", "act"),
        sentence("It deleted gas.pdf.", "act"),
        sentence("It sent gas.pdf.", "act"),
        sentence("It moved them:", "act", shown=("another line",)),
        sentence("It chose the delete tool.", "step 1"),
        sentence("You asked: “Sort the letters”.", "step 1"),
        sentence("It thought that this was tidier.", "act"),
        sentence("You approved it.", "leave"),
        sentence("The check passed.", "check"),
    ],
    ids=lambda invented: f"{invented.text} {invented.about}",
)
def test_an_invented_sentence_is_found_out(invented):
    assert fault(invented, ENTRIES)


def test_an_invented_sentence_is_dropped_and_an_account_without_a_failure_is_withheld():
    log = Log("t", (ENTRIES["step 1"], ENTRIES["check"]))
    true = (sentence("It used the sort tool.", "step 1"), sentence("A check failed.", "check"))
    whole = Section(heading="", sentences=(*true, sentence("It wrote b.txt.", "step 1")))
    assert checked([whole], log) == ((whole.but(sentences=true),), 1)
    with pytest.raises(Unfaithful, match="check"):
        checked([whole.but(sentences=(true[0], sentence("A check passed.", "check")))], log)


def event(action, actor="daily", **facts):
    return Event(at=0, actor=actor, action=action, allowed=True, facts={"act": "x"} | facts)


ASKED, APPROVED, MADE = event("write", stage="make", verdict="ask"), event("approve", "owner"), event("made")


@pytest.mark.parametrize(
    ("events", "changes", "gap"),
    [
        ([ASKED, APPROVED, MADE], {}, None),
        ([ASKED, MADE], {}, "needed your approval"),
        ([MADE], {}, "no ruling"),
        ([ASKED, APPROVED], {}, "the audit log does not"),
        ([ASKED, APPROVED, MADE], {"state": Stage.DECLINED}, "the task's record does not"),
        ([ASKED, APPROVED, MADE], {"approved": "another digest"}, "not the change that you approved"),
        ([ASKED, APPROVED, MADE, event("made", act="y")], {}, "no record of it"),
    ],
)
def test_the_audit_log_and_the_task_are_held_against_each_other(events, changes, gap):
    act = Act(id="x", step=0, tool="sort", state=Stage.MADE, effect=Changes(changes=MOVES)).but(**changes)
    gaps = [entry.text for entry in trail(events, [act]) if entry.what is What.GAP]
    assert any(gap in text for text in gaps) if gap else not gaps


ODD = [
    "a",
    "It",
    "1",
    "2,000",
    "moved",
    "the",
    "tool",
    "x.txt",
    "“",
    "”",
    "’",
    "…",
    " ",
    "\n",
    ".",
    ",",
    "É",
    "-",
]
TEXT = st.lists(st.sampled_from(ODD), min_size=1, max_size=5).map("".join).filter(str.strip)
PATH = st.lists(TEXT, min_size=1, max_size=2).map("/".join)
CHANGE = st.one_of(
    st.builds(Change, kind=st.just(Kind.MOVE), path=PATH, to=PATH),
    st.builds(Change, kind=st.just(Kind.WRITE), path=PATH, before=st.sampled_from([None, VERSION])),
    st.builds(Change, kind=st.sampled_from([Kind.TRASH, Kind.MAKE_FOLDER, Kind.REMOVE_FOLDER]), path=PATH),
)


@settings(max_examples=50)
@given(
    TEXT,
    st.lists(CHANGE, min_size=1, max_size=5),
    st.sampled_from(Stage),
    st.sampled_from(State),
    st.booleans(),
)
def test_the_writers_and_the_checker_agree_whatever_the_names(text, changes, stage, state, passed):
    step = Step(
        tool="sort",
        words=text,
        state="done" if passed else "failed",
        outcome=Outcome(said=text, result=text * 2, assumed=(text,), inputs=(changes[0].path,)),
        findings=(Finding(what=text, ok=passed),) * 2,
        failures=(text,),
        barred=("delete",),
    )
    task = Task(agent="a", contract=Contract(request=text), steps=(step,), state=state, summary=text)
    task = task.but(replies=(text,), ceiling=1, lowered_because=text)
    act = Act(step=0, tool="sort", state=stage, why=text, effect=Changes(changes=tuple(changes)))
    shown = Preview(heading(act), tuple(map(str, changes)))
    entries = [*entries_of(task, "Daily Agent", [(act, shown)], {}), *trail([], [act])]
    log = Log(task.id, (*entries, Entry("audit log", What.CHAIN, state="whole", count=1200)))
    by_id = {entry.id: entry for entry in log.entries}
    for write in WRITERS.values():
        sections = write(log)
        assert not [(s.text, why) for part in sections for s in part.sentences if (why := fault(s, by_id))]
        checked(sections, log)
