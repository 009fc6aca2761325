"""Commands from a Redis stream, and their results on another."""
