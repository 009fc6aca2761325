"""A real Companion whose real arm is the emulator, on virtual time."""

from contextlib import asynccontextmanager

from app.core.wording import Wording
from app.evaluation.emulated import wired
from robot.arm.emulator.emulator import Emulator
from robot.phrase import Language
from tests.app.core.harness import Harness
from tests.desks import box, cube

THINGS = (box(), cube("red", 0.22, -0.06))


class Owner(Harness):
    def __init__(self, things=THINGS, database=None, **emulated):
        super().__init__(things, database)
        self.emulator = Emulator(things, **emulated)
        self.real_arm = self.companion.real_arm
        self.wait = self.arm.let_time_pass

    @property
    def torques(self):
        """The truth, whatever Deskhand believes."""
        return [servo.has_torque for servo in self.emulator.servos.values()]


@asynccontextmanager
async def owner_of_an_arm(*, awake=True, **options):
    owner = Owner(**options)
    with wired(owner.emulator, owner.arm) as owner.connection:
        assert await owner.real_arm.connect(owner.connection) is None
        if awake:
            assert await owner.real_arm.wake() is None
        yield owner


def words(phrase):
    Wording(Language.CHINESE).say(phrase)  # it must exist in both
    return Wording(Language.ENGLISH).say(phrase)
