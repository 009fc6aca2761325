"""The calibration of the camera in use, and the wizard that makes one."""
