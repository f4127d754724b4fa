import json

from psos.app.bench.learning import items
from psos.progress import Watch

PARAGRAPHS = [
    "The Varrow lighthouse was built in 1874. The tower is 41 metres tall. The last keeper was Tomas Brandt.",
    "The Olm bridge was opened in 1911. The deck is 90 metres long. The chief designer was Ilse Maren.",
]


def test_the_judge_passes_only_what_it_answers_as_the_key_does(host, engine, tmp_path):
    asked = [{"question": "When?", "answers": []}]
    article = {"title": "Works", "paragraphs": [{"context": text, "qas": asked} for text in PARAGRAPHS]}
    (tmp_path / "squad2").mkdir()
    (tmp_path / "squad2" / "one.json").write_text(json.dumps({"data": [article]}))
    engine.replies["author_judge"] = "1874"
    report = items.measure(host, tmp_path, 4, Watch())
    assert (report.good.hits, report.good.of) == (1, 4)
    assert (report.hold_their_answer.hits, report.quotes_in_source.hits) == (0, 4)
