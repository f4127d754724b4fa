"""What the owner touches: the window, the commands, and the host that wires them to the rest."""
