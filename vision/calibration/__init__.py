"""Ties a camera to the arm, says how well, and notices when the tie no longer holds."""
