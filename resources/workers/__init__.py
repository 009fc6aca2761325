"""Scripts that run in the Python of an optional part. They import nothing of Deskhand."""
