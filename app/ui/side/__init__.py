"""The panels beside the desk: the timeline and the desk lab."""
