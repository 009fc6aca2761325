"""Moving the arm by hand: the geometry of jogs, routes, recordings and teleoperation."""
