"""The lines that a person types at a running emulator, in place of hands, cables and bad luck."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from robot.arm.emulator import registers as reg
from robot.arm.emulator.assembly import IDS
from robot.arm.emulator.emulator import FOLDED, Emulator
from robot.arm.motion import TICK
from robot.arm.so101 import So101

HELP = """\
A JOINT is a name, such as elbow_flex, or a number from 1 to 6.
  state                          the truth about each joint and thing
  move JOINT DEGREES             turn a limp joint by hand, and keep holding the arm
  pose folded|middle|home        put the whole limp arm there
  sweep [JOINT]                  take one joint, or each in turn, to both of its stops
  let go                         stop holding the arm
  unplug, plug                   the USB cable
  power cycle                    switch the servos off and on
  volts VOLTS                    the supply; 0 is off
  attach JOINT|all               leave one servo on the cable, or all six
  kill JOINT, revive JOINT       a servo that does not answer
  jam JOINT, free JOINT          a joint that cannot turn
  overheat JOINT, cool JOINT     a servo that is too hot
  overload JOINT                 trip its protection, until the power is cycled
  corrupt|late|missing SHARE     spoil this share of the replies, from 0 to 1
  quit"""

_HAND_SPEED = 2.5  # rad/s
_PAUSE = 0.3  # s at each stop
_HIGHEST_VOLTS = 25
_LIFT, _ELBOW = 1, 2
_MIDDLE = (0.0, 0.0, 0.0, 0.0, 0.0, sum(So101.limits[-1]) / 2)
_POSES = {"folded": FOLDED, "middle": _MIDDLE, "home": So101.home}
# For each word, the set of joints in `Faults` that it changes, and how.
_AFFLICTIONS: dict[str, tuple[str, Callable[[set[int], int], None]]] = {
    "kill": ("dead", set.add),
    "revive": ("dead", set.discard),
    "jam": ("jammed", set.add),
    "free": ("jammed", set.discard),
    "overheat": ("overheated", set.add),
    "cool": ("overheated", set.discard),
    "overload": ("overloaded", set.add),
}


def joint_number(word: str) -> int:
    for number, name in zip(IDS, So101.joint_names, strict=True):
        if word in (name, str(number)):
            return number
    raise click.UsageError(f"There is no joint '{word}'. Use 1 to 6, or {', '.join(So101.joint_names)}.")


def _number(word: str, low: float, high: float) -> float:
    with suppress(ValueError):
        if low <= float(word) <= high:
            return float(word)
    raise click.UsageError(f"'{word}' is not a number from {low:g} to {high:g}.")


class Console:
    def __init__(self, emulator: Emulator, wait: Callable[[float], None]) -> None:
        self._emulator, self._wait = emulator, wait

    def obey(self, line: str) -> str:
        """Do what the line says, and answer when it is done. Raises UsageError if it makes no sense."""
        emulator = self._emulator
        match line.lower().split():
            case ["help"]:
                return HELP
            case ["state"]:
                return self._state()
            case ["move", joint, degrees]:
                index, joints = joint_number(joint) - 1, list(emulator.true_joints)
                low, high = So101.limits[index]
                joints[index] = min(max(math.radians(_number(degrees, -360, 360)), low), high)
                return self._guide([joints], [index])
            case ["pose", name] if name in _POSES:
                return self._guide([_POSES[name]], range(len(IDS)))
            case ["sweep", *chosen] if len(chosen) <= 1:
                indices = [number - 1 for number in [*map(joint_number, chosen)] or IDS]
                return self._guide([_MIDDLE, *(pose for each in indices for pose in _swept(each))], indices)
            case ["let", "go"]:
                emulator.let_go()
            case ["unplug"]:
                emulator.unplug()
            case ["plug"] | ["plug", "in"]:
                emulator.plug_in()
            case ["power", "cycle"]:
                emulator.power_cycle()
            case ["volts", volts]:
                emulator.faults.volts = _number(volts, 0, _HIGHEST_VOLTS)
            case ["attach", joint]:
                emulator.attach(*(IDS if joint == "all" else [joint_number(joint)]))
            case ["corrupt" | "late" | "missing" as kind, share]:
                setattr(emulator.faults, f"{kind}_rate", _number(share, 0, 1))
            case [word, joint] if word in _AFFLICTIONS:
                fault, change = _AFFLICTIONS[word]
                change(getattr(emulator.faults, fault), joint_number(joint))
            case _:
                raise click.UsageError(f"'{line.strip()}' is not a command. Type 'help' for the list.")
        return "ok"

    def _guide(self, poses: Sequence[Sequence[float]], indices: Sequence[int]) -> str:
        """At a hand's pace, as whoever watches the encoders must not see a jump."""
        emulator = self._emulator
        if stiff := [So101.joint_names[each] for each in indices if emulator.servos[each + 1].has_torque]:
            raise click.UsageError(f"Torque is on in {', '.join(stiff)}. Release it, or type 'power cycle'.")
        for pose in poses:
            spans = [(start, end - start) for start, end in zip(emulator.true_joints, pose, strict=True)]
            ticks = int(max(abs(span) for _, span in spans) / (_HAND_SPEED * TICK)) + 1
            for tick in range(1, ticks + 1):
                emulator.move_by_hand(tuple(start + span * tick / ticks for start, span in spans))
                self._wait(TICK)
            self._wait(_PAUSE)
        return "ok"

    def _state(self) -> str:
        self._emulator.step(0.0)  # the servos notice a fault that was only just typed
        desk = self._emulator.look()
        lines = [f"{'joint':<14} id  degrees  ticks   goal  torque   load   °C  alarms"]
        for name, angle, servo in zip(
            So101.joint_names, desk.joints, self._emulator.servos.values(), strict=True
        ):
            alarms = " ".join(str(alarm.name).lower() for alarm in reg.Alarm(servo.alarms))
            lines.append(
                f"{name:<14}{servo.id:>3}{math.degrees(angle):>z9.1f}{servo.position:>7}"
                f"{servo[reg.GOAL_POSITION]:>7}{'on' if servo.has_torque else 'off':>8}"
                f"{servo[reg.LOAD] / 1000:>z7.0%}{servo.temperature:>5.0f}  {alarms or 'none'}"
            )
        for thing in desk.things:
            x, y, z = thing.position
            lines.append(f"{thing.id} is at {x:z.3f}, {y:z.3f}, {z:z.3f} m")
        return "\n".join(lines)


def _swept(index: int) -> list[list[float]]:
    """Both stops, then the middle again. Shoulder and elbow bend against each other, to clear the desk."""
    poses = []
    for angle in (*So101.limits[index], _MIDDLE[index]):
        pose = list(_MIDDLE)
        if index in (_LIFT, _ELBOW):
            pose[_LIFT] = pose[_ELBOW] = -angle
        pose[index] = angle
        poses.append(pose)
    return poses
