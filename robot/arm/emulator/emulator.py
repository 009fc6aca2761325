"""An SO-101 as a computer meets it: a USB adapter, six servos on a bus, and the arm that they move."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from random import Random

from robot.arm.emulator.assembly import IDS, TrueCalibration, Variant, assemble
from robot.arm.emulator.faults import Faults
from robot.arm.emulator.mechanics import Mechanics
from robot.arm.emulator.registers import BAUD_RATES, Alarm
from robot.arm.emulator.servo import ROOM_TEMPERATURE, Servo
from robot.arm.emulator.wire import Wire
from robot.arm.motion import TICK
from robot.arm.so101 import So101
from robot.world.desk import Desk, Joints
from robot.world.things import Thing

# The forearm lies on the shoulder, and the hand is clear of what stands on the desk.
FOLDED: Joints = (0.0, -1.738, 1.663, 0.31, 0.0, -0.15)

_LOWEST_VOLTS = 3.0  # below this a servo's processor stops
_OVERHEATED = 80.0  # °C


class Emulator:
    """Time passes only in `step`. Any thread may call any method.

    Servos are named by their joint's number, 1 to 6, which is also their id unless they are new.
    """

    def __init__(
        self,
        things: Sequence[Thing] = (),
        *,
        seed: int = 0,
        posture: Joints | None = None,
        variant: Variant | None = None,
    ) -> None:
        posture, random = posture or FOLDED, Random(seed)
        self.servos: dict[int, Servo] = {}
        self.calibration: dict[str, TrueCalibration] = {}  # the right one, whatever the servos store
        for number, name, angle in zip(IDS, So101.joint_names, posture, strict=True):
            self.servos[number], self.calibration[name] = assemble(
                number, variant or Variant(), angle, random
            )
        self.faults = Faults(volts=self.servos[1].volts)
        self.simulation = Mechanics(things, posture, lambda: self.step(TICK))
        self.is_plugged_in = True
        self.unpluggings = 0  # a port that was opened before the last one stays broken
        self.on_plug: list[Callable[[], None]] = []  # called after `unplug` and `plug_in`
        self._lock = threading.RLock()
        self._wire = Wire(self.faults, random)
        self._attached = frozenset(IDS)
        self._powered = dict(self.servos)
        self._heated: set[int] = set()
        self._is_held = False
        self._owed = 0.0  # s, less than one step of the physics

    def step(self, seconds: float) -> None:
        with self._lock:
            self._apply_faults()
            self._wire.pass_time(seconds)
            timestep = self.simulation.model.opt.timestep
            steps = int((self._owed + seconds) / timestep + 1e-6)
            self._owed += seconds - steps * timestep
            while steps:
                now = min(steps, round(TICK / timestep))
                self._advance(now, now * timestep)
                steps -= now

    def send(self, data: bytes, baud_rate: int = BAUD_RATES[0]) -> None:
        """Put bytes on the bus."""
        with self._lock:
            self._apply_faults()
            if self.is_plugged_in:
                in_tune = {
                    number: each for number, each in self._powered.items() if each.baud_rate == baud_rate
                }
                self._wire.send(data, in_tune)

    def receive(self) -> bytes:
        """What the servos have said since the last call."""
        with self._lock:
            return self._wire.take()

    def unplug(self) -> None:
        """Pull the USB cable. The servos have their own supply, and carry on."""
        self._set_plugged_in(False)

    def plug_in(self) -> None:
        self._set_plugged_in(True)

    def power_cycle(self) -> None:
        """Switch the servos off and on. They come up limp, with only what they had saved."""
        with self._lock:
            self.faults.overloaded.clear()
            self._wire.clear()
            for servo in self.servos.values():
                servo.power_up()

    def attach(self, *numbers: int) -> None:
        """Leave only these servos on the cable, which also carries their power."""
        with self._lock:
            self._attached = frozenset(numbers)
            self._apply_faults()

    def move_by_hand(self, joints: Joints) -> None:
        """A person puts the arm there, as far as its stops allow, and holds it until `let_go`.

        A joint with torque overpowers the hand, which catches it again wherever it goes limp.
        """
        with self._lock:
            self._apply_faults()
            self._is_held = True
            within = [
                min(max(each, low), high) for each, (low, high) in zip(joints, So101.limits, strict=True)
            ]
            self._pin(within)
            self._sense(0.0)

    def let_go(self) -> None:
        with self._lock:
            self._is_held = False

    def press(self, torques: Sequence[float]) -> None:
        """Load each joint with so many N m, as a weight or a finger would, until pressed with zeros."""
        with self._lock:
            self.simulation.press(torques)

    @property
    def true_joints(self) -> Joints:
        """Where the links are, which the encoders know only to within the backlash."""
        with self._lock:
            return tuple(self.simulation.data.qpos[: len(IDS)].tolist())

    def look(self) -> Desk:
        with self._lock:
            return self.simulation.look()

    def _set_plugged_in(self, is_plugged_in: bool) -> None:
        with self._lock:
            if is_plugged_in == self.is_plugged_in:
                return
            self.is_plugged_in = is_plugged_in
            self.unpluggings += not is_plugged_in
            self._wire.clear()
        for listener in tuple(self.on_plug):
            listener()

    def _advance(self, steps: int, seconds: float) -> None:
        drives = [
            each.drive(seconds) if number in self._powered else None for number, each in self.servos.items()
        ]
        self._pin(self.true_joints)
        self.simulation.advance(drives, steps)
        self._sense(seconds)

    def _pin(self, joints: Sequence[float]) -> None:
        pins = {}
        for index, (number, servo) in enumerate(self.servos.items()):
            if number in self.faults.jammed:
                pins[index] = self.true_joints[index]
            elif self._is_held and not servo.has_torque:
                pins[index] = joints[index]
        self.simulation.pin(pins)

    def _sense(self, seconds: float) -> None:
        for servo, shaft in zip(self.servos.values(), self.simulation.shafts(), strict=True):
            servo.sense(*shaft, seconds)
        self.simulation.targets = tuple(servo.goal_angle for servo in self.servos.values())

    def _apply_faults(self) -> None:
        faults = self.faults
        for number, servo in self.servos.items():
            servo.volts = faults.volts if number in self._attached else 0.0
            if (servo.volts >= _LOWEST_VOLTS) != (number in self._powered):
                if self._powered.pop(number, None) is None:
                    self._powered[number] = servo
                else:
                    faults.overloaded.discard(number)
                servo.power_up()
            if number in faults.overloaded:
                servo.trip(Alarm.OVERLOAD)
            if number in faults.overheated:
                servo.temperature = _OVERHEATED
                self._heated.add(number)
            elif number in self._heated:
                servo.temperature = ROOM_TEMPERATURE
                self._heated.remove(number)
