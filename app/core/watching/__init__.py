"""Looks out for what the rules name: on the screen, before the camera and on the desk."""
