"""Answers from the owner's documents, with quotes that code has checked."""
