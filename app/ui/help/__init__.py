"""What the Help menu opens, and the dialog for an unexpected error."""
