import pytest

from psos.progress import Watch

EXPENSES = "Item,Category,Cost\nTea,food,3.50\nBus,travel,12.00\nCake,food,4.25\n"


@pytest.fixture
def expenses(write):
    return write("expenses.csv", EXPENSES)


@pytest.fixture
def say(host):
    def say(task, *replies):
        for reply in replies:
            task = host.tasks.reply(task.id, reply, Watch())
        return task

    return say
