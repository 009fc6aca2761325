"""Hold to talk, and its settings."""
