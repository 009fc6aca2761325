"""The routes of Deskhand itself, one router a file."""
