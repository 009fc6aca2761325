"""The Watching tab: the rules on the screen, the camera and the desk, and what they may see."""
