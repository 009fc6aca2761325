"""Carrying a plan out, checking it and repairing it."""
