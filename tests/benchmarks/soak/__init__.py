"""An accelerated day in the real window. It exits 1 if anything grows, stalls or ends unexpectedly.

Needs Xvfb and openbox. Run from the repository's root: python -m tests.benchmarks.soak [-n TASKS]
"""
