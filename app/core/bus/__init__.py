"""The one way in for commands that do not come from the person at the window."""
