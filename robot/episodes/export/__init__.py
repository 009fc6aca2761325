"""Episodes as a LeRobot data set: what goes into it, what it says of itself, and where it is put."""
