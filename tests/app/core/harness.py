"""A real Companion on real physics, with a virtual clock and a log of its events."""

import asyncio
import functools

from app.core.clock import VirtualClock
from app.core.companion import Companion
from app.core.events import Message, Role
from robot.arm.local import LocalArm
from robot.arm.motion import TICK
from robot.world.things import Kind
from tests.desks import blade, box, cube, glass, thing

DESK = (
    box(),
    thing("orange_bowl", Kind.BOWL, (0.11, 0.11, 0.03), 0.06, -0.24),
    cube("red", 0.22, -0.06),
    cube("blue", 0.2, 0.05),
    cube("green", 0.28, -0.1),
    glass(0.15, -0.13),
    blade(0.29, 0.05),
)


def in_a_loop(test):
    @functools.wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(asyncio.wait_for(test(*arguments, **keywords), 60))

    return run


class Harness:
    def __init__(self, things=DESK, database=None, mismatch=None, clock=None):
        self.arm, self.clock, self.events = LocalArm(things, mismatch=mismatch), clock or VirtualClock(), []
        self.arm.after_tick.append(lambda: self.clock.advance(TICK))
        self.companion = Companion(self.arm, self.clock, database)
        self.companion.subscribe(self.events.append)
        self.say = self.companion.say
        self.start = self.arm.desk

    def begin(self, text, **options):
        return asyncio.create_task(self.say(text, **options))

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def replies(self):
        return [message.text for message in self.all(Message) if message.role is Role.ASSISTANT]

    @property
    def moved(self):
        return {each.id for each in self.arm.desk.moved_since(self.start)}

    def inside(self, container="gray_box"):
        return {each.id for each in self.arm.desk.contents_of(self.arm.desk[container])}

    async def until(self, condition):
        while not condition():  # noqa: ASYNC110 - the physics advances between these turns of the loop
            await asyncio.sleep(0)

    async def until_carrying(self, name=None):
        def is_carrying():
            desk = self.arm.desk
            return desk.held is not None and name in (None, desk.held) and desk[desk.held].bottom > 0.02

        await self.until(is_carrying)

    async def until_reaching(self):
        ticks = self.arm.ticks
        await self.until(lambda: self.arm.ticks > ticks + 10)
