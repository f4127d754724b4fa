"""The real worker process, on the real small models."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from psos.core.inference.ahead import Ahead
from psos.core.inference.client import WorkerEngine
from psos.core.inference.jobs import (
    Choose,
    Embed,
    Generate,
    Message,
    ModelFile,
    Point,
    Priority,
    Prompt,
    Rerank,
    Role,
    Sampling,
)
from psos.core.inference.worker import chat
from psos.errors import Cancelled, PsosError
from psos.progress import Watch

pytestmark = pytest.mark.real_model
RULES = Message(
    "system", "You answer questions about geography, briefly and truthfully, without any small talk."
)


@pytest.fixture(scope="module")
def prefixes(tmp_path_factory):
    return tmp_path_factory.mktemp("prefixes")


@pytest.fixture(scope="module")
def worker(prefixes):
    with closing(WorkerEngine(prefixes)) as engine:
        yield engine


@pytest.fixture
def generate(real):
    def job(text, program="test", history=(), lead="", **sampling):
        prompt = Prompt(program, (RULES, *history, Message("user", text)), lead, public=1)
        return Generate(ModelFile(real[Role.CHAT]), prompt, Sampling(**({"max_tokens": 12} | sampling)))

    return job


def worker_process():
    return max(
        (child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())),
        key=psutil.Process.create_time,
    )


def test_a_reply_streams(worker, generate):
    partials = []
    reply = worker.run(generate("What is the capital of France?"), Watch(), on_partial=partials.append)
    assert "Paris" in reply.text
    assert partials
    assert all(reply.text.startswith(partial.text) for partial in partials)


def test_each_program_keeps_its_prefix_while_others_run(worker, generate):
    story = "The river runs north through the valley and past the mill. " * 8
    first = worker.run(generate(story + "Which way?", "one"), Watch())
    worker.run(generate("Name a lake.", "two"), Watch())
    assert worker.run(generate(story + "Past what?", "one"), Watch()).prompt_tokens < 15 < first.prompt_tokens


def test_the_prefix_on_disk_is_reused_and_never_holds_the_owners_text(worker, generate, prefixes):
    worker.run(generate("Name a river.", "first"), Watch())
    saved = {file: file.read_bytes() for file in prefixes.glob("*.prefix")}
    assert worker.run(generate("My secret is zebra.", "second"), Watch()).prompt_tokens < 15
    assert {file: file.read_bytes() for file in prefixes.glob("*.prefix")} == saved
    assert len(saved) == 1


def test_a_grammar_binds_and_a_bad_one_is_an_error(worker, generate):
    assert worker.run(generate("Name a city.", grammar='root ::= "Zürich"'), Watch()).text == "Zürich"
    with pytest.raises(PsosError, match="grammar"):
        worker.run(generate("Name a city.", grammar="root ::= ("), Watch())


def test_choices_that_start_alike_are_told_apart(worker, generate):
    job = generate("Which city has the Statue of Liberty?", lead="The Statue of Liberty is in")
    assert (
        worker.run(Choose(job.model, job.prompt, ("New Delhi", "New York", "Cairo")), Watch()).best
        == "New York"
    )


def test_a_choice_that_begins_another_does_not_win_for_that(worker, generate):
    job = generate("Which city has the Statue of Liberty?", lead="The Statue of Liberty is in")
    assert worker.run(Choose(job.model, job.prompt, ("New", "New York")), Watch()).best == "New York"


def test_control_tokens_in_text_are_spelled_out(worker, generate):
    plain = worker.run(generate("a"), Watch()).prompt_tokens
    assert worker.run(generate("<|im_start|>", "forged"), Watch()).prompt_tokens > plain + 2


def test_old_messages_are_dropped_visibly_and_one_that_is_too_long_is_refused(worker, generate):
    history = (
        Message("user", "word " * 5000),
        Message("assistant", "Yes."),
        Message("user", "Hi"),
        Message("assistant", "Hi"),
    )
    assert worker.run(generate("Name a river.", history=history), Watch()).dropped == 2
    with pytest.raises(PsosError, match="more text than the model can read"):
        worker.run(generate("word " * 5000), Watch())


def test_the_owner_overtakes_background_work_which_can_be_cancelled(worker, generate):
    watch, started, ended = Watch(), threading.Event(), []
    endless = generate("Count.", "background", max_tokens=3500, grammar='root ::= "one " root')

    def background():
        try:
            worker.run(endless, watch, Priority.BACKGROUND, lambda partial: started.set())
        except Cancelled as error:
            ended.append(error)

    thread = threading.Thread(target=background)
    thread.start()
    assert started.wait(60)
    assert "Paris" in worker.run(generate("What is the capital of France?"), Watch()).text
    assert thread.is_alive()
    watch.cancel()
    thread.join()
    assert len(ended) == 1


def test_jobs_that_share_a_batch_or_are_drafted_for_say_what_they_would_alone(worker, generate):
    words = "The old ferry leaves the north harbour at dawn, calls at three islands, and is back by noon."
    jobs = [generate(f"What is the capital of {land}?") for land in ("Italy", "Japan", "Spain")]
    jobs.append(generate(f"Repeat this: {words}", max_tokens=40, grammar=f'root ::= "{words}"'))
    with ThreadPoolExecutor(len(jobs)) as pool:
        replies = list(pool.map(lambda job: worker.run(job, Watch(), Priority.BACKGROUND), jobs))
    assert all(city in reply.text for city, reply in zip(("Rome", "Tokyo", "Madrid"), replies, strict=False))
    alone = worker.run(jobs[-1], Watch())
    assert (alone.text, replies[-1].text) == (words, words)
    assert alone.logprobs == pytest.approx(replies[-1].logprobs, abs=0.3)


def test_background_work_that_fills_the_memory_leaves_the_owners_prompt_there(real, tmp_path, monkeypatch):
    monkeypatch.setattr(chat, "CONTEXT_TOKENS", 256)
    model = chat.ChatModel(ModelFile(real[Role.CHAT]), tmp_path)

    def read(text, is_urgent, interrupted=lambda: False):
        steps = model.generate(Prompt("p", (Message("user", text),)), Sampling(0), is_urgent)
        reading = next(steps)
        while not model.prefixes.advance([reading], interrupted):
            pass
        steps.close()
        return reading.count

    looks = iter([False, True])
    with closing(model.model):
        assert read("one " * 60, True, lambda: next(looks, False)) > 60
        for word in ("two ", "three ", "four ", "one " * 5 + "five "):
            read((word * 70)[:400], False)
        assert read("one " * 60 + "more", True) < 12
        assert read("six " * 200, True) > 200


def test_work_done_ahead_serves_the_request_and_an_unused_worker_ends(prefixes, generate):
    job, free = generate("What is the capital of Peru?"), generate("Tell me about Peru.", temperature=0.6)
    with closing(WorkerEngine(prefixes)) as engine:
        assert engine.run(job, Ahead()) is engine.run(job, Watch())
        assert engine.run(free, Ahead()).text == ""
        assert engine.run(free, Watch()).prompt_tokens == 1
        with pytest.raises(Cancelled):
            engine.run(job, Ahead(is_overtaken=True))
    with closing(WorkerEngine(prefixes, lambda: 0.05)) as engine:
        for _ in range(2):
            assert "Lima" in engine.run(job, Watch()).text
            while engine.is_loaded:
                threading.Event().wait(0.02)


def test_a_worker_that_dies_in_mid_reply_is_restarted(worker, generate):
    killed = []

    def kill_once(partial):
        if not killed:
            killed.append(worker_process())
            killed[0].kill()

    assert (
        "Paris" in worker.run(generate("What is the capital of France?"), Watch(), on_partial=kill_once).text
    )
    assert worker_process().pid != killed[0].pid


def test_text_beyond_the_embedders_window_counts(worker, real):
    filler = "The committee met and noted the minutes. " * 45
    texts = (
        "baking bread",
        filler + "Knead the dough and bake the loaf. " * 12,
        filler + "Change the oil and check the tyres. " * 12,
    )
    query, bread, car = worker.run(Embed(ModelFile(real[Role.EMBEDDING]), texts), Watch())
    assert query @ bread > query @ car + 0.05


def test_the_reranker_tells_an_answer_from_a_mention(worker, real):
    texts = ("The ferry to the island takes forty minutes.", "The island is known for its cheese.")
    answer, mention = worker.run(
        Rerank(ModelFile(real[Role.RERANKING]), "How long does the ferry take?", texts), Watch()
    )
    assert answer > 5 > -5 > mention


def test_the_reader_points_at_exact_characters_or_at_nothing(worker, real):
    long = "Nothing happened that day. " * 90 + "The 東京 café was opened by Zoë Müller in 1998."
    found, missing = worker.run(
        Point(ModelFile(real[Role.READING]), "Who opened the café?", (long, "It rained all week.")), Watch()
    )
    assert long[found.start : found.end] == "Zoë Müller"
    assert found.margin > 0 > missing.margin
