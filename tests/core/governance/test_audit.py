from contextlib import closing

import pytest

from psos.core.governance import audit
from psos.core.governance.audit import Audit
from psos.vault import migrations
from psos.vault.store import Store

KEY = bytes(32)


@pytest.fixture
def upgraded(tmp_path, made):
    """A log that was begun before it had indexes."""
    keys, path = made[0], tmp_path / "system.db"
    with closing(Store(path, KEY, migrations.SYSTEM[:1], new=True)) as store:
        log = Audit(store, keys)
        for action in ("one", "two", "three"):
            log.record("daily", action, task=action[0], part="trace", book=action)
    with closing(Store(path, KEY, migrations.SYSTEM)) as store:
        yield store, Audit(store, keys)


def test_records_are_found_by_a_fact_through_its_index(upgraded, monkeypatch):
    (store, log), plans = upgraded, []

    def explained(query, *values, rows=store.rows):
        plans.append(rows(f"EXPLAIN QUERY PLAN {query}", *values)[0][-1])
        return rows(query, *values)

    monkeypatch.setattr(store, "rows", explained)
    assert [event.action for event in log.stating("task", "t")] == ["two", "three"]
    assert (len(log.stating("part", "trace")), len(log.stating("book", "one"))) == (3, 1)
    assert all("USING INDEX" in plan for plan in plans)


@pytest.mark.parametrize(
    "tampering", ["UPDATE audit SET body = '{' WHERE number = 3", "INSERT INTO audit VALUES (-1, '{}', '')"]
)
def test_the_log_is_verified_from_end_to_end_a_few_records_at_a_time(upgraded, monkeypatch, tampering):
    store, log = upgraded
    monkeypatch.setattr(audit, "ROWS_AT_ONCE", 2)
    assert log.verify() == audit.Verdict(ok=True, records=3)
    with store.writing() as session:
        session.connection().exec_driver_sql(tampering)
    assert not log.verify().ok
