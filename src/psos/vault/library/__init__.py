"""The owner's documents: reading, storing and searching them."""
