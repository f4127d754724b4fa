"""Tells what a request is, and proposes the agent for it."""
