"""Screen and camera watching. Imports neither app, scheduler, robot nor Qt."""
