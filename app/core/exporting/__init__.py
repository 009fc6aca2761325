"""Writing episodes as a LeRobot data set, with the processes that draw and encode them."""
