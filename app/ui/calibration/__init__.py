"""The calibration wizard's dialog."""
