"""What agents remember, and on what terms."""
