"""Data that ships with Deskhand: the arm, scenes, lexicons, translations and icons."""

from pathlib import Path

ROOT = Path(__file__).parent
