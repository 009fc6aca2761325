"""Thin adapters from other programs onto the command bus."""
