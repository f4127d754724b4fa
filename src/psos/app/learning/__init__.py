"""What the owner does on the Learn page, or with its commands."""
