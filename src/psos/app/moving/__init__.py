"""Backing up, restoring on another computer, and taking everything out."""
