"""Seeded suites and the judge that scores them from the true state."""
