"""Where pictures of the desk come from."""
