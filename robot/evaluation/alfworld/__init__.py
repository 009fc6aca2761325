"""Plays ALFWorld's household text games with the same memory and search policy as the desk."""
