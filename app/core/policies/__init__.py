"""The owner's LeRobot checkpoints: registering them, and running each in a process of its own."""
