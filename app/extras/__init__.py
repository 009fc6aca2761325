"""Optional parts: too heavy to ship, or under another licence, so each runs in a Python of its own."""
