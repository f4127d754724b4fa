"""Benchmarks that an owner can repeat."""
