"""Local models, run in a worker process that holds no keys."""
