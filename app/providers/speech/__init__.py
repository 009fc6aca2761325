"""Microphones, speech to text, and the system's voices."""
