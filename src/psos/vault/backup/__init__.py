"""Backups: the whole vault at one moment, in one file, under keys of its own."""
