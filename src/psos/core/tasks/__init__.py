"""Tasks as the core keeps them: their contracts, their acts, and the door that an agent works through."""
