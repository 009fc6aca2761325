"""Talks to Feetech STS3215 servos over a serial port."""
