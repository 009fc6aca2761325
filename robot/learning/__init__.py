"""A pick that is learned from the scripted one."""
