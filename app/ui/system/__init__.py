"""Links to the desktop: the tray, notifications, system-wide shortcuts and idle time."""
