"""Tools that the owner has added: from a server, or written by an agent."""
