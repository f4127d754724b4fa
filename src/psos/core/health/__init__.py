"""What the health agent may read and keep."""
