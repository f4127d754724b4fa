"""A task as every page shows it, and what the owner can do with it."""
