"""The imaging specialist."""
