from psos.app.bench.speed.growth import Day, Size
from psos.progress import Watch


def test_every_job_of_the_day_can_be_done_in_a_stocked_vault(host, engine, tmp_path):
    engine.spans = ["940 euros"]
    day = Day(host, tmp_path, Watch())
    day.stock(Size(documents=1, chats=1, cards=10, tasks=2, audit_records=30), 2, Watch())
    assert (len(host.conversations.find()), len(host.tasks.recent())) == (2, 5)
    done = {name: job() for name, job in day.jobs().items()}
    assert done["A question in a chat"].answer.text == "940 euros"
    assert host.family.messages()
    assert host.audit.verify().ok
