"""A Request to a Goal, and a Goal to a rehearsed Plan."""
