"""What is believed about one world, be it a desk or a house: where things are, and since when."""

from robot.world.memory.beliefs import Action, Belief, Contradiction, Relation, Seen, Where
from robot.world.memory.graph import Memory
from robot.world.memory.saving import UnreadableMemory, from_json, to_json
from robot.world.memory.view import compact_view

__all__ = [
    "Action",
    "Belief",
    "Contradiction",
    "Memory",
    "Relation",
    "Seen",
    "UnreadableMemory",
    "Where",
    "compact_view",
    "from_json",
    "to_json",
]
