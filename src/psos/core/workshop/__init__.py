"""Tools that an agent or the owner has written: their tests, their admission, and their use."""
