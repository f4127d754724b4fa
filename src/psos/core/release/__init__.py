"""The data that makes up an agent's behaviour."""
