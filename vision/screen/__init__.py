"""Captures a screen, and finds where it changed."""
