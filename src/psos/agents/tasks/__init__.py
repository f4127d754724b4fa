"""The Daily Working Agent: plans a request, and carries it out step by step."""
