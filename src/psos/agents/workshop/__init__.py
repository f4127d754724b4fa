"""Writes small tools from the owner's description and examples."""
