"""Commands from a JSON Lines file."""
