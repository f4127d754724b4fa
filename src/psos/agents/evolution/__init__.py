"""What proposes change. It sees development cases only, and certifies nothing."""
