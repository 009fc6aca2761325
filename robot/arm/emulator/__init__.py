"""Six STS3215 servos in software, driving the simulated desk."""
