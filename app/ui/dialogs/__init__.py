"""Dialogs. None is modal, so that the Stop button and its shortcuts always work."""
