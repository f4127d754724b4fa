"""The tabs that show how the owner is growing: abilities, goals and progress."""
