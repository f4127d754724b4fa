from psos.core.inference.worker.drafts import draft

PROMPT = list(range(100))


def test_tokens_are_guessed_only_well_into_a_copy_and_more_as_it_goes_on():
    assert draft(PROMPT, [10, 11, 12, 13]) == draft(PROMPT, [10, 11, 12, 13, 15]) == []
    assert draft(PROMPT, [7, 10, 11, 12, 13, 14]) == list(range(15, 22))
    assert draft(PROMPT, list(range(10, 22))) == list(range(22, 37))
    assert draft(PROMPT, list(range(93, 98))) == [98, 99]
