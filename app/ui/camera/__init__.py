"""The camera's picture in the window, with what is seen in it."""
