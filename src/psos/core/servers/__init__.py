"""Tools that other programs serve, over the Model Context Protocol. Nothing that a server says is trusted."""
