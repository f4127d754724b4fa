"""Makes a course from documents or a topic: its outline, its lessons and its exercises."""
