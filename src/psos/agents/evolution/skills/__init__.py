"""For each skill that can evolve: how it is tried, and where its cases come from."""
