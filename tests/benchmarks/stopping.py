"""How soon the arm brakes and halts, with real processes: `python -m tests.benchmarks.stopping`."""

import asyncio
import random
import signal
import statistics
import time

from robot.arm.process.client import ProcessArm
from tests.robot.arm.stand_in_app import SWEEPS
from tests.robot.arm.test_process import app_in_motion, until_still

TRIALS = 20


async def stop_to_braking():
    """From Stop to the first tick whose targets were slowed, by the clock that both processes share."""
    arm, braked_at = ProcessArm(()), []

    def watch():
        if arm.report is not None and arm.report.halt is not None:
            braked_at.append(arm.report.made_at)

    arm.on_change = watch
    async with arm.engaged():
        sweep = asyncio.create_task(arm.perform(SWEEPS, lambda desk: False))
        await asyncio.sleep(random.uniform(0.3, 0.4))
        pressed_at = time.monotonic()
        arm.stop()
        await sweep
    await arm.close()
    return braked_at[0] - pressed_at


def signal_to_standstill(number):
    with app_in_motion() as (app, _, reports):
        time.sleep(random.uniform(0, 0.03))
        sent_at = time.monotonic()
        app.send_signal(number)
        return until_still(reports).made_at - sent_at


def report(what, seconds):
    print(f"{what}: median {1000 * statistics.median(seconds):.0f} ms, worst {1000 * max(seconds):.0f} ms")


if __name__ == "__main__":
    report("Stop to braking", [asyncio.run(stop_to_braking()) for _ in range(TRIALS)])
    report("app killed to standstill", [signal_to_standstill(signal.SIGKILL) for _ in range(TRIALS)])
    report("app frozen to standstill", [signal_to_standstill(signal.SIGSTOP) for _ in range(TRIALS)])
