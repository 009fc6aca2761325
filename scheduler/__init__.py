"""Duties, triggers and the checklist. Imports neither app, vision, robot nor Qt."""
