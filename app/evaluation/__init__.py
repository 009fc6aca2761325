"""Runs the evaluation suites through a real Companion, and reports on them."""
