"""An agent as a file: its signed releases, with nothing of its owner's in them."""
