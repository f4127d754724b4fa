"""How each instrument turns a scene into a measurement."""
