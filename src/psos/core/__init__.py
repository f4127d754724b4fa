"""What agents cannot change."""
