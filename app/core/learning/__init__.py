"""Learning a pick, judging it, and keeping its versions."""
