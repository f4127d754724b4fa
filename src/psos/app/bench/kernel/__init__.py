"""Measures the release kernel on generated candidates. It needs no model."""
