"""What acts. An agent holds a door from `core`, and nothing else."""
