"""From words to verified motion."""
