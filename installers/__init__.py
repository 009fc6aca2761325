"""Sets a checkout up. Only the standard library is available here."""
