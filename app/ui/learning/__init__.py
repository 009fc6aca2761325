"""The settings page for learned skills."""
