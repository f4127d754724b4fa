"""The tutor: it finds the first wrong step, asks about it, and holds the answer back."""
