"""The code that runs inside the worker process. Nothing here is imported by the host."""
