"""A small house that follows ALFWorld's rules and wording, for tests that cannot wait for TextWorld."""

import asyncio

from robot.evaluation.alfworld.commands import Command, kind_of
from robot.evaluation.alfworld.episode import Episode, View
from robot.search.choosing import Chooser

APPLIANCES = {"sinkbasin": "clean", "microwave": "heat", "fridge": "cool"}


class Household:
    """`spots` lists, for each spot where one can stand, the places within reach and what they hold."""

    def __init__(self, task, is_won, *spots, closed=(), is_older=False):
        self.task, self.is_won, self.is_older = task, is_won, is_older
        self.spots = [list(spot) for spot in spots]
        self.contents = {place: list(things) for spot in spots for place, things in spot.items()}
        self.doors, self.closed = set(closed), set(closed)
        self.here, self.held, self.done = [], None, set()

    def opening(self):
        text = (
            f"You are in the middle of a room. Looking quickly around you, you see {_listed(self.contents)}."
        )
        return View(f"{text}\n\nYour task is to: {self.task}.", self.admissible())

    def admissible(self):
        commands = ["inventory", "look", *([] if self.is_older else ["help"])]
        commands += [f"go to {place}" for place in self.contents if place not in self.here]
        for place in self.here:
            commands.append(f"examine {place}")
            commands += [f"use {thing}" for thing in self.contents[place] if "lamp" in thing]
            if place in self.doors:
                commands.append(f"{'open' if place in self.closed else 'close'} {place}")
            if self.held and kind_of(place) in APPLIANCES:
                commands.append(f"{APPLIANCES[kind_of(place)]} {self.held} with {place}")
            if place in self.closed:
                continue
            if self.held:
                template = "put {} in/on {}" if self.is_older else "move {} to {}"
                commands += [template.format(self.held, place), f"examine {self.held}"]
            else:
                commands += [
                    f"take {each} from {place}" for each in self.contents[place] if "lamp" not in each
                ]
        return tuple(sorted(set(commands)))

    async def step(self, text):
        assert text in self.admissible()
        observation = self.carry_out(Command.read(text))
        return None if self.is_won(self) else View(observation, self.admissible())

    def carry_out(self, command):
        target = command.target
        self.done.add((command.verb, target))
        match command.verb:
            case "go":
                self.here = next(spot for spot in self.spots if target in spot)
                return f"You arrive at {'loc 7' if self.is_older else target}. {self.describe(target)}"
            case "open":
                self.closed.remove(target)
                return f"You open the {target}. {self.describe(target)}"
            case "take":
                self.contents[command.other].remove(target)
                self.held = target
            case "put":
                self.contents[command.other].append(target)
                self.held = None
        return f"You {command.text}."

    def describe(self, place):
        if place in self.closed:
            return f"The {place} is closed."
        start = f"The {place} is open. In it" if place in self.doors else f"On the {place}"
        return f"{start}, you see {_listed(self.contents[place])}."

    def play(self, chooser=None, max_steps=50, **options):
        episode = Episode(self.opening())
        return asyncio.run(episode.play(self, chooser or Chooser(), max_steps, **options)), episode


def has(kind, place_kind, count=1, after=None):
    def is_won(house):
        return any(
            len(
                {
                    each
                    for each in things
                    if kind_of(each) == kind and (not after or (after, each) in house.done)
                }
            )
            >= count
            for place, things in house.contents.items()
            if kind_of(place) == place_kind
        )

    return is_won


def lit(kind):
    def is_won(house):
        is_lit = any(("use", each) in house.done for place in house.here for each in house.contents[place])
        return is_lit and kind_of(house.held or "") == kind

    return is_won


def _listed(names):
    return ", ".join(f"a {name}" for name in names) or "nothing"
