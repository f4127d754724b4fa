"""Measures tutoring, marking, the writing of exercises and the speed of recall."""
