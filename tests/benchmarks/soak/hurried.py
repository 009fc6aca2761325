"""The control process, with a simulated arm that takes many ticks for each one of the clock.

Every tick still passes the guard and the physics. Reports, the watchdog and a real arm keep real time.
"""

from robot.arm.process import server
from robot.arm.station import Station

PACE = 25  # ticks for one


class HurriedStation(Station):
    def tick(self):
        for _ in range(PACE):
            super().tick()
            if self.real is not None or (not self.is_moving and self.rig.is_at_rest):
                break


if __name__ == "__main__":
    server.Station = HurriedStation
    server.main()
