"""Everyday requests over generated folders, judged only by the state of the folder afterwards."""
