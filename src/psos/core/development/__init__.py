"""The owner's habits, and what the records hold of a week."""
