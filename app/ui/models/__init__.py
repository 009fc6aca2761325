"""The Models page of the settings."""
