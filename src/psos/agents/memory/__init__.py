"""Uses what is remembered."""
