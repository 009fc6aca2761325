"""How the arm, the desk and its things look. Nothing here changes the physics."""
