"""What is stored, all of it encrypted."""
