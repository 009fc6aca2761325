"""A real SO-101: its calibration, its set-up, and its place behind the control loop."""
