"""Pure functions on text, shared by the library and the agents."""
