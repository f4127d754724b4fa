"""Accounts of recorded work: the log that they are written from, and the check that holds them to it."""
