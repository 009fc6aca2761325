"""Hold to talk, and spoken replies."""
