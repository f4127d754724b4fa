"""The owner's abilities and goals, and what the records of courses and tasks show about them."""
