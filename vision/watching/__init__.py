"""Turns a stream of pictures, of a screen or from a camera, into sightings of the user's rules."""
