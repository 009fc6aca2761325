"""How quickly the hand plans, and what an episode costs: `python -m tests.benchmarks.hand`."""

import asyncio
import math
import random
import statistics
import time
from dataclasses import replace

import mujoco
import numpy as np

from app.core.assembly import headless_companion
from robot.arm.local import LocalArm
from robot.arm.motion import TICK
from robot.evaluation.suites import BOX, Zone, episode_for
from robot.tasks.outcome import Status
from tests.desks import cube

EPISODES = 100


def timed(things, sentence, *, plan_only):
    """Wall and CPU seconds, and the arm. Its model is compiled beforehand."""
    arm = LocalArm(things)
    arm.simulation.start_recording()
    companion = headless_companion(arm)

    async def say():
        wall, cpu = time.perf_counter(), time.process_time()
        turn = await companion.say(sentence, plan_only=plan_only)
        assert turn.status in (Status.DONE, Status.PLANNED), turn.reply
        return time.perf_counter() - wall, time.process_time() - cpu, arm

    return asyncio.run(say())


def bare_physics(things, arm):
    """CPU seconds for plain mj_step to repeat the arm's run."""
    simulation = LocalArm(things).simulation
    model, data, commands = simulation.model, simulation.data, arm.simulation.recorded_commands()
    began = time.process_time()
    for row in commands:
        data.ctrl = row
        mujoco.mj_step(model, data)
    return time.process_time() - began


def crowd(count, seed):
    """A red cube within reach, among `count` things in all."""
    rng, things = random.Random(seed), [BOX]
    things.append(Zone(0.16, 0.25).free_place(cube("red", 0, 0), things, 0.03, rng))
    while len(things) < count:
        other = replace(cube("blue", 0, 0, yaw_deg=rng.uniform(0, 90)), id=f"blue_{len(things)}")
        things.append(Zone(0.12, 0.38, -105, 105).free_place(other, things, 0.01, rng))
    return things


def main():
    timed(
        episode_for("easy", 0).things, episode_for("easy", 0).sentence, plan_only=False
    )  # loads the grammar

    for suite in ("easy", "wide", "shapes"):
        episodes = [episode_for(suite, seed) for seed in range(EPISODES)]
        walls = [1000 * timed(each.things, each.sentence, plan_only=True)[0] for each in episodes]
        median, p95 = np.percentile(walls, [50, 95])
        print(f"sentence to rehearsed plan, {suite}: median {median:.0f} ms, p95 {p95:.0f} ms")

    costs, bare, arm_times = [], [], []
    for episode in (episode_for("easy", seed) for seed in range(EPISODES)):
        _, cpu, arm = timed(episode.things, episode.sentence, plan_only=False)
        costs.append(cpu)
        bare.append(bare_physics(episode.things, arm))
        arm_times.append(arm.ticks * TICK)
    print(
        f"easy episode: CPU median {statistics.median(costs):.3f} s, "
        f"{math.fsum(costs) / math.fsum(bare):.1f} times bare mj_step; "
        f"arm time {statistics.median(arm_times):.2f} s"
    )

    medians = {
        count: statistics.median(
            timed(crowd(count, seed), "put the red cube in the box", plan_only=True)[0] for seed in range(30)
        )
        for count in (5, 50)
    }
    few, many = (1000 * medians[count] for count in (5, 50))
    print(f"planning one move: {few:.0f} ms among 5 things, {many:.0f} ms among 50, {many / few:.1f} times")


if __name__ == "__main__":
    main()
