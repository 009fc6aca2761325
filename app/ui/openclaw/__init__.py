"""The OpenClaw window."""
