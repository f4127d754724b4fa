"""Which agents may take a request, and how those are ranked."""
