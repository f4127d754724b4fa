"""The benchmark of speed and scale."""
