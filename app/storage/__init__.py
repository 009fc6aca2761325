"""Settings, the database and the log."""
