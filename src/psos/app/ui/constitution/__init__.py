"""The Constitution page."""
