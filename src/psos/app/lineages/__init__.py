"""Giving an agent away as a file, and taking and following another's."""
