"""The evaluator: cases, judging and proof. No candidate and no search can reach into it."""
