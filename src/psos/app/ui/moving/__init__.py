"""Backups, restoring and export, in the window."""
