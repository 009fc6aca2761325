"""Kinematics, motion, the control loop and the arms behind it."""
