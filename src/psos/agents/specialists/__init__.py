"""Agents with a craft of their own. Their work is a task like any other, with tools that only they hold."""
