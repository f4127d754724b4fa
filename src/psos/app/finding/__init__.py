"""Search across everything that the owner may see."""
