"""Guesses the next tokens of a reply that is copying from its prompt, so that one batch can verify them all.

On a CPU, a batch of 8 costs as much as 4 or 5 single tokens, so a guess is made only well into a copy.
"""

import numpy as np

LENGTHS = ((12, 15), (5, 7))  # how many tokens it has copied, and how many are then guessed


def draft(prompt: list[int], written: list[int]) -> list[int]:
    for copied, guessed in LENGTHS:
        if len(written) >= copied and len(prompt) > copied:
            runs = np.lib.stride_tricks.sliding_window_view(prompt[:-1], copied)
            if len(starts := np.flatnonzero((runs == written[-copied:]).all(axis=1))):
                return prompt[starts[-1] + copied :][:guessed]
    return []
