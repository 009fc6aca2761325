"""Commands from ROS 2, through a bridge that runs in the user's own Python."""
