"""The Qt window. Widgets show events and forward commands; they hold no logic."""
