"""Anki's packages: reading and writing them, and turning their notes into cards and back."""
