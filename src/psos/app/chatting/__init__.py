"""What saved, private and imported chats are made of."""
