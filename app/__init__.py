"""Wires the parts together: all that a person or a program talks to."""
