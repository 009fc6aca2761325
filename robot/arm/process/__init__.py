"""The control loop in a process of its own, so that it outlives a frozen or crashed app."""
