"""Knows the desk by sight: from a camera, through the detector, to the belief that tasks act on."""
