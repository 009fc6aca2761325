"""Finds the things on a desk in one colour picture."""
