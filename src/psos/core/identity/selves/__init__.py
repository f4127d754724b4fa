"""How code writes an agent's self-model from the records, and tests that it stays true to them."""
