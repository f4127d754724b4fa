"""The command palette: pages, actions and search, by keyboard."""
