"""The health specialist."""
