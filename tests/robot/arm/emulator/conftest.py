from contextlib import ExitStack

import pytest

from robot.arm.emulator.assembly import Variant
from robot.arm.emulator.emulator import Emulator
from tests.robot.arm.emulator.vendor import stepped_vendor


@pytest.fixture
def bench():
    """Makes a stepped emulator, and Feetech's client for it."""
    with ExitStack() as stack:

        def make(things=(), *, seed=0, posture=None, **variant):
            emulator = Emulator(things, seed=seed, posture=posture, variant=Variant(**variant))
            return emulator, stack.enter_context(stepped_vendor(emulator))

        yield make
