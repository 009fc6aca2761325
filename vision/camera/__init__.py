"""Finds what changed in a camera's pictures."""
