import itertools
import math
import random

import numpy as np
import pytest

from psos.core.inference.fits import Fits
from psos.text.chains import Chain


def sequences(count):
    """An item names its label, or says only that it goes on from the last."""
    dice = random.Random(0)
    for _ in range(count):
        labels = [dice.choice("abc")]
        items = [[f"is {labels[0]}"]]
        for _ in range(dice.randint(1, 3)):
            goes_on = dice.random() < 0.5
            labels.append(labels[-1] if goes_on else dice.choice("abc"))
            items.append(["and so on" if goes_on else f"is {labels[-1]}"])
        yield items, labels


@pytest.fixture(scope="module")
def chain():
    return Chain.fitted(list(sequences(600)))


def test_an_item_that_goes_on_takes_the_label_before_it(chain):
    chances = chain.chances([["is b"], ["and so on"], ["is a"], ["and so on"]])
    assert [max(own, key=own.get) for own in chances] == ["b", "b", "a", "a"]


def test_the_chances_are_those_of_summing_over_every_path(chain):
    items = [["is a"], ["and so on", "unheard of"], ["is c"]]
    scores = [chain.weights[chain.rows_of(item)].sum(0) for item in items]
    totals = np.zeros((3, 3))
    for path in itertools.product(range(3), repeat=3):
        score = sum(own[label] for own, label in zip(scores, path, strict=True))
        score += sum(
            chain.moves[a, b] + (a == b) * scores[at][-1]
            for at, (a, b) in enumerate(itertools.pairwise(path), 1)
        )
        totals[range(3), path] += math.exp(score)
    found = [list(own.values()) for own in chain.chances(items)]
    assert np.allclose(found, totals / totals.sum(1, keepdims=True), atol=1e-4)


def test_a_fit_is_kept_and_a_damaged_one_is_made_again(tmp_path, chain):
    Fits(tmp_path).get("x", lambda: chain)
    assert Fits(tmp_path).get("x", lambda: pytest.fail("fitted twice")).chances([["is a"]]) == chain.chances(
        [["is a"]]
    )
    (tmp_path / "x.fit").write_bytes(b"PK damaged")
    assert Fits(tmp_path).get("x", lambda: chain) is chain
