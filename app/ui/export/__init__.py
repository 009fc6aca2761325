"""The dialog that exports episodes for LeRobot."""
