"""What the arm can do, under one contract."""
