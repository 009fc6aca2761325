"""The desk and the arm in MuJoCo."""
