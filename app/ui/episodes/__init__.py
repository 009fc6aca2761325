"""The Episodes panel, its replay in the view of the desk, and its settings."""
