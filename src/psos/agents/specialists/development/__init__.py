"""The development specialist."""
