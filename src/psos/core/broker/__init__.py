"""The broker, through which alone agents talk."""
