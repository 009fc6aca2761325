"""The Duties panel and the card that reads a duty back."""
