"""Exact calculation over the tables in documents."""
