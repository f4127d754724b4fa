"""Exact answers to arithmetic, conversions of units and questions about the calendar."""
