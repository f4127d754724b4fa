"""A chat model on a server of the owner's own, which speaks OpenAI's protocol."""
