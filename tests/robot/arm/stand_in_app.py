"""An app that starts a long motion and keeps up its pulse. Its control process reports to this one's stdout.

That way a test can still see what control does after the app has been killed or frozen.
"""

import subprocess
import sys
import time

from robot.arm.motion import Waypoint, blend
from robot.arm.process import messages
from robot.arm.process.client import COMMAND
from robot.arm.so101 import HOME
from robot.arm.watchdog import PULSE_INTERVAL
from robot.safety.guard import TASKS
from robot.world.desk import Desk

SWEEPS = blend(HOME, [Waypoint((pan, *HOME[1:])) for pan in (1.5, -1.5) * 10], speed=2.0)

if __name__ == "__main__":
    control = subprocess.Popen(COMMAND, stdin=subprocess.PIPE)
    print(control.pid, file=sys.stderr, flush=True)
    messages.send(control.stdin, messages.Setup(Desk((), HOME, HOME)))
    sys.stdin.readline()  # the test has seen control's first report
    messages.send(control.stdin, messages.Engage(2.0))
    messages.send(control.stdin, messages.Play(SWEEPS, TASKS))
    while True:
        messages.send(control.stdin, messages.Pulse())
        time.sleep(PULSE_INTERVAL)
