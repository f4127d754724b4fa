"""The records of learning: courses, cards, reviews and sittings, and the timing of recall."""
