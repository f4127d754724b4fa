"""The process specialist."""
