"""The user's checklist."""
