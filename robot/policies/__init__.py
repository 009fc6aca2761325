"""Policies that the owner brings: checked, gated, and played as a stream of untrusted targets."""
