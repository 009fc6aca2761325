"""Turns what grammar rules found into parts of a Request. Each builder serves the rule of its own name."""

from robot.language.building import actions, claims, references, sequences, steps
from robot.language.building.found import BUILDERS

MERGERS = {"move": actions.merge_readings}

__all__ = ["BUILDERS", "MERGERS", "actions", "claims", "references", "sequences", "steps"]
