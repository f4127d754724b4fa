"""The benchmark of the family of agents."""
