"""Words to a Request."""
