from robot.arm.watchdog import Watchdog
from robot.safety.guard import Cause


class Clocks:
    steady = wall = 100.0

    def monotonic(self):
        return self.steady

    def time(self):
        return self.wall

    def advance(self, seconds):
        self.steady += seconds
        self.wall += seconds


def test_a_pulse_keeps_it_quiet_and_silence_does_not():
    clocks = Clocks()
    watchdog = Watchdog(clocks)
    for _ in range(50):
        clocks.advance(0.15)
        assert watchdog.check() is None
        watchdog.pulse()
    clocks.advance(0.21)
    assert watchdog.check().cause is Cause.NO_PULSE


def test_sleep_is_noticed_although_the_monotonic_clock_stood_still():
    clocks = Clocks()
    watchdog = Watchdog(clocks)
    clocks.wall += 3600
    watchdog.pulse()
    assert watchdog.check().cause is Cause.SLEPT


def test_a_wall_clock_that_is_set_back_is_not_sleep():
    clocks = Clocks()
    watchdog = Watchdog(clocks)
    clocks.wall -= 3600
    assert watchdog.check() is None
