"""The wizard that connects a real arm."""
