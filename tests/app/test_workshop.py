import pytest

from psos.app.tasks import Brief
from psos.app.workshop import Wish
from psos.core.governance.policy import Denied
from psos.core.release.receipts import Decision
from psos.core.tasks.task import Step
from psos.core.workshop.design import Order
from psos.core.workshop.rack import Standing
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import answer, door_for, stored
from tests.scripted import install_models

EXAMPLES = "Ada Lovelace -> AL, Alan Turing -> AT, Grace Brewster Hopper -> GBH"
WISH = Wish("turns a name into its first letters", EXAMPLES)
RIGHT = "def initials(name):\n    return ''.join(word[0] for word in name.split())"
BETTER = RIGHT.replace("name.split", "name.replace('-', ' ').split")
WRONG = "def initials(name):\n    return name[0]"
TABLE = "def initials(name):\n    return {'Ada Lovelace': 'AL', 'Alan Turing': 'AT'}.get(name)"


def ask_for(host, words):
    task = host.tasks.open(words, Brief(), Step(tool="toolmaking", words=words))
    return host.tasks.resume(task.id, Watch())


def use(host, name="Jean-Luc Picard"):
    return host.tasks.start(f"Use the initials tool on “{name}”", Brief(), Watch())


def approved(host, code=RIGHT, wish=WISH):
    return host.workshop.approve(host.workshop.hand_in(wish, code, Watch()).version.id).version


def holders(host, version):
    return [profile.name for profile in host.rulebook.profiles.all() if profile.has(version.design.tool)]


def test_an_agent_writes_and_repairs_a_tool_that_only_the_owners_approval_puts_into_use(host, engine):
    engine.replies = {"write_tool": WRONG, "repair_tool": f"{RIGHT}\nprint(initials('Bo'))"}
    task = ask_for(host, "Make a tool that turns a name into its first letters")
    assert "examples" in task.question.text
    task = host.tasks.reply(task.id, "Ada -> A", Watch())
    assert "from 2 to 40" in task.question.text
    task = host.tasks.reply(task.id, EXAMPLES, Watch())
    version = host.workshop.made_by(task.id).version
    assert task.state == "done" and version.design.tool not in host.doors.records.tools
    (repair,) = engine.prompts("repair_tool")
    assert "it gives 'A', but it must give 'AL'" in repair.messages[-1].text
    assert "Grace" not in repr(engine.jobs)

    receipts = host.workshop.approve("initials").receipts
    assert (receipts[0].change, receipts[0].approver, receipts[1].outcome) == ("tool", "owner", "committed")
    assert holders(host, version) == ["daily"]
    assert use(host, "Marie Curie").summary.endswith("\nMC")
    assert use(host, "Plato").summary.endswith("\nP")  # though the answer is a part of the question
    assert host.workshop.approve("initials").receipts == receipts


def test_a_plain_request_reaches_the_workshop_and_a_folder_called_tools_does_not(do):
    assert do("Make a tool that counts the vowels in a word").steps[0].tool == "toolmaking"
    assert do("Make a folder called tools").steps[0].tool == "folder"


def test_a_lookup_table_is_refused_by_the_kernel_and_cannot_be_approved(host, engine):
    engine.replies = {"write_tool": TABLE, "write_tool_afresh": "Sorry, no."}
    task = host.tasks.resume(host.workshop.order(WISH).id, Watch())
    exhibit = host.workshop.made_by(task.id)
    assert (task.state, exhibit.standing) == ("blocked", Standing.FAILED) and "not “GBH”" in task.summary
    assert "Grace" not in repr(engine.jobs) + repr(exhibit.receipts)
    with pytest.raises(PsosError, match="failed its tests"):
        host.workshop.approve("initials")
    assert host.workshop.hand_in(Wish(revises="initials"), RIGHT, Watch()).standing is Standing.PROPOSED


def test_in_an_older_vault_the_first_order_gives_the_daily_agent_its_tool_and_no_other_agent(host):
    daily = host.rulebook.profiles.get("daily")
    host.rulebook.profiles.revise(daily.but(scope=daily.scope.but(tools=("list",))))
    host.workshop.order(WISH)
    assert host.rulebook.profiles.get("daily").scope.tools == ("list", "toolmaking")
    with pytest.raises(PsosError, match="cannot write tools"):
        host.workshop.order(Wish(WISH.description, EXAMPLES, agent="process"))


def test_a_new_version_passes_the_inherited_tests_and_can_be_rolled_back(host, engine):
    first = approved(host)
    forgetful = host.workshop.hand_in(
        Wish(examples="Mary-Jo -> MJ", revises="initials"), "def f(name):\n    return 'MJ'", Watch()
    )
    assert forgetful.standing is Standing.FAILED
    with pytest.raises(PsosError, match="disagree"):
        host.workshop.hand_in(Wish(examples="Alan Turing -> A", revises="initials"), WRONG, Watch())
    rival = host.workshop.hand_in(Wish(revises="initials"), RIGHT, Watch()).version

    engine.replies = {"repair_tool": BETTER}
    second = host.workshop.made_by(ask_for(host, "Fix the initials tool: Mary-Jo -> MJ").id).version
    host.workshop.approve(second.id)
    assert use(host).summary.endswith("\nJLP") and host.workshop.get(first.id).standing is Standing.SUPERSEDED
    with pytest.raises(PsosError, match="other than what runs now"):
        host.workshop.approve(rival.id)

    assert host.workshop.roll_back("initials").version == first and use(host).summary.endswith("\nJP")
    assert host.workshop.get(second.id).standing is Standing.ROLLED_BACK
    assert host.workshop.roll_back("initials") is None and not holders(host, first)
    assert host.doors.records.rack.receipts.is_whole()


def test_code_that_was_altered_is_neither_approved_nor_run(host):
    versions, first = host.doors.records.rack.versions, approved(host)
    second = host.workshop.hand_in(Wish(revises="initials"), BETTER, Watch()).version
    versions.save(second.but(design=second.design.but(code=WRONG)))
    with pytest.raises(PsosError, match="not what was tested"):
        host.workshop.approve(second.id)
    versions.save(first.but(design=first.design.but(code=WRONG)))
    assert "no longer what you approved" in use(host).summary
    assert host.workshop.get(first.id).objections
    host.workshop.remove("initials")
    assert not host.workshop.all() and not holders(host, first)


def test_a_written_tool_is_under_the_policy_and_the_auto_index(host, amend, folder):
    tool = approved(host).design.tool
    host.rulebook.set_level("daily", 1)
    assert answer(host, answer(host, use(host))).summary.endswith("\nJP")
    step = Step(tool=tool, words="Ada", arguments={"name": "Ada"})
    by_another = host.tasks.resume(host.tasks.open("Ada", Brief(agent="process"), step).id, Watch())
    assert "does not have" in by_another.summary
    with pytest.raises(Denied, match="may write a tool"):
        door_for(host, folder, "python").workbench.propose(Order(), lambda _: RIGHT)
    amend(tools_off=[tool])
    assert "turns the" in use(host).summary


def test_a_tool_goes_with_its_domain_and_no_word_of_it_is_left(host):
    version = approved(host, wish=Wish(WISH.description, EXAMPLES, domain="work"))
    assert use(host).state == "done"
    host.librarian.forget(host.librarian.custody.loss_of_domain("work"))
    assert version.design.tool not in host.doors.records.tools and not holders(host, version)
    left = stored(host.vault.system, "entry", "audit") + stored(
        host.vault.domain("personal").store, "dossier"
    )
    assert not any(word in left for word in ("Lovelace", "word[0]"))
    assert "initials" not in stored(host.vault.system, "entry", "audit")
    last = [r for r in host.doors.records.rack.receipts.all() if isinstance(r, Decision)][-1]
    assert last.verdict == "roll back"


def test_the_commands_take_a_tool_from_its_order_to_its_removal(psos, host, engine, tmp_path):
    install_models(host)
    host.close()
    engine.replies = {"write_tool": RIGHT}
    made = psos("tool", "write", "shortens names", "-e", "-", "--json", lines=EXAMPLES.split(", ")).json
    assert (made["name"], made["standing"]) == ("initials", "proposed")
    assert psos("tool", "approve", made["id"], "--json").json["standing"] == "active"
    (file := tmp_path / "mine.py").write_bytes(BETTER.replace("\n", "\r\n").encode("utf-16"))
    shown = psos("tool", "write", "--revise", "initials", "--code", file, "-e", "Mary-Jo -> MJ")
    assert shown.status == 0 and "✓ “Mary-Jo” gives “MJ”." in shown.output[0]
    assert psos("tool", "reject", "initials").status == 0
    assert psos("tool", "rollback", "initials", "--json").json is None
    assert [each["standing"] for each in psos("tool", "list", "--json").json] == ["rejected", "rolled back"]
    assert psos("tool", "remove", "initials").status == 0
