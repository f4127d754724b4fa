import time
from datetime import timedelta

import pytest
import time_machine

from psos.progress import Watch

TWO_YEARS = timedelta(days=730)


@pytest.fixture
def clock():
    with time_machine.travel(time.time()) as traveller:
        yield traveller


def test_a_memory_that_expired_by_a_wrong_clock_comes_back_unless_it_was_replaced(host, clock):
    tea, old = map(host.memories.add, ("I drink green tea", "My address is 1 Elm Street"))
    clock.shift(TWO_YEARS)
    assert {memory.state for memory in host.memories.all()} == {"expired"}
    new = host.memories.add("My address is 2 Oak Road")
    clock.shift(-TWO_YEARS)
    states = {memory.id: memory.state for memory in host.memories.all()}
    assert states == {tea.id: "believed", old.id: "expired", new.id: "believed"}


def test_a_task_is_undone_in_order_though_the_clock_went_back_between_its_steps(host, do, folder, clock):
    jumps = [-TWO_YEARS]
    request = 'Append "more" to a.txt, then append "again" to a.txt'
    task = do(request, 3, lambda task: task.at and jumps and clock.shift(jumps.pop()))
    assert (folder / "a.txt").read_text() == "old words\nmore\nagain\n" and not jumps
    host.tasks.undo(task.id, Watch())
    assert (folder / "a.txt").read_text() == "old words\n"
