"""The Specialists page."""
