"""Things on the desk, how they relate, and the scenes they come from."""
