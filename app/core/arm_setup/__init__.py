"""From a plugged-in arm to a checked and calibrated one, without Qt."""
