"""Manual control: jogging, named poses, teach and replay, and teleoperation."""
