"""The Learn page: courses, sittings with the tutor or the examiner, and their reports."""
