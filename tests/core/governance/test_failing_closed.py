import pytest

from psos.app.rulebook import Sample, Supposition
from psos.core.governance import credentials
from psos.core.governance.constitution import Constitution
from psos.core.governance.policy import Denied
from psos.core.identity.profile import Action
from psos.errors import PsosError
from psos.progress import Watch
from tests.core.tasks.rigs import CREATE, REPLACE, answer, tamper, waiting

FORGE = """UPDATE entry SET body = json_set(body, '$.body', json_extract(body, '$.body') || ' ')"""


@pytest.mark.parametrize("harm", ["DELETE FROM entry", FORGE], ids=["missing", "forged"])
@pytest.mark.parametrize("kind", ["policy", "constitution", "profile", "autonomy"])
def test_without_each_signed_record_even_an_approved_change_is_not_made(host, do, folder, kind, harm):
    task = do(REPLACE, level=2)
    tamper(host, f"{harm} WHERE kind = 'signed {kind}'")
    try:
        assert answer(host, task).state == "blocked"
    except PsosError:
        assert host.tasks.get(task.id).state == "paused"
    assert (folder / "a.txt").read_text() == "old words\n"


def test_a_lost_level_counts_as_the_lowest_and_a_forged_one_can_be_set_anew(host):
    host.rulebook.set_level("daily", 1)
    tamper(host, "DELETE FROM entry WHERE kind = 'signed autonomy'")
    assert host.rulebook.autonomy("daily").level == 0
    host.rulebook.set_level("daily", 1)
    tamper(host, f"{FORGE} WHERE kind = 'signed autonomy'")
    host.rulebook.set_level("daily", 3)
    assert host.rulebook.autonomy("daily").level == 3


def test_a_lost_profile_does_not_bring_back_a_withdrawn_permission(host, reopen):
    host.rulebook.permit("daily", Action.MESSAGE, False)
    tamper(host, "DELETE FROM entry WHERE kind IN ('signed profile', 'signed policy')")
    rulebook = reopen().rulebook
    assert rulebook.profiles.get("daily").scope.permissions == ()
    rulebook.permit("daily", Action.READ, True)
    assert rulebook.what_if("daily", Supposition(Sample.READ)).verdict == "allow"


def test_an_earlier_constitution_never_comes_back_by_itself(host, amend):
    charter = host.rulebook.charter
    amend(tools_off=["write"])
    tamper(host, """UPDATE entry SET body = '{"version": 1}' WHERE name = 'constitution'""")
    assert charter.current().version == 2
    amend(tools_off=["delete"])
    tamper(host, "DELETE FROM entry WHERE kind = 'signed constitution' AND name = '3'")
    with pytest.raises(Denied, match="missing"):
        charter.current()
    assert host.rulebook.enact(Constitution()) == charter.current()


def test_the_clause_of_a_shredded_domain_does_not_block_amendments(host, amend):
    host.vault.add_domain("club")
    amend(consent={"club": []})
    host.vault.shred("club")
    assert amend(consent={"club": []}, hours="8-20").version == 3
    with pytest.raises(PsosError, match="no domain named “clubs”"):
        amend(consent={"clubs": []})


def test_no_file_changes_while_the_audit_log_cannot_be_written(host, do, folder, places):
    def block_the_anchor(task):
        if task.steps and task.steps[0].outcome:
            (places.home / "audit.head.new").mkdir(exist_ok=True)

    with pytest.raises(OSError, match="audit"):
        do(CREATE, show=block_the_anchor)
    assert not (folder / "b.txt").exists()
    (places.home / "audit.head.new").rmdir()
    assert host.tasks.resume(host.tasks.unfinished()[0].id, Watch()).state == "done"
    assert host.audit.verify().ok


def test_an_approval_that_cannot_be_recorded_is_not_given(host, do, places):
    task = do(REPLACE)
    (places.home / "audit.head.new").mkdir()
    with pytest.raises(OSError, match="audit"):
        answer(host, task)
    assert waiting(host, task).approved == ""


def test_a_lease_serves_one_purpose_once_and_for_a_minute(host, monkeypatch):
    broker = host.rulebook.credentials
    host.rulebook.add_web_account("site.example", "s3cret-token")
    used, misdirected = (broker.lease("site.example", "daily", "act") for _ in range(2))
    monkeypatch.setattr(credentials, "LEASE_SECONDS", -1)
    expired = broker.lease("site.example", "daily", "act")
    assert "s3cret" not in repr((used, broker.accounts()))
    assert used.redeem("act") == "s3cret-token"
    for lease, purpose in ((used, "act"), (misdirected, "other"), (misdirected, "act"), (expired, "act")):
        with pytest.raises(Denied):
            lease.redeem(purpose)
    broker.remove("site.example")
    with pytest.raises(Denied):
        broker.lease("site.example", "daily", "act")
