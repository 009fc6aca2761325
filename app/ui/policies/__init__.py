"""The settings page for the owner's policies."""
