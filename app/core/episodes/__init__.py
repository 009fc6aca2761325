"""Records every run of the arm as an episode, and makes demonstrations."""
