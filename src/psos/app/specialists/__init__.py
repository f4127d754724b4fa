"""What the owner does with each specialist."""
