"""What happens in the day: rounds of 50 tasks in every mode, among duties, a watched screen and outages."""

import asyncio
import math
from collections import Counter
from itertools import count, cycle
from pathlib import Path

from app.core.duties.steward import HEARTBEAT
from app.core.events import Activity, TraceRecorded
from app.core.turn import Reader
from app.storage import paths
from app.ui.side.panel import TABS
from robot.tasks.outcome import Status
from robot.world.scene import DEFAULT_SCENE, load_scene
from scheduler.conditions import WindowMode
from scheduler.duty import AddToList, Duty, Outcome, Remind
from scheduler.triggers import Every, Eye, FileChange, OnSight
from tests.app.ui.helpers import activity
from tests.benchmarks.soak.outside import Devices
from tests.scripted_server import CHAT, Fault, HangUp, Raw, Silence, reading

ROUND = 50  # tasks
SERIAL_EVERY = 4  # rounds
DUTIES = ("reminder", "file", "screen", HEARTBEAT)  # ids
SETTINGS = """
[real_arm]
speed = 2.0
[quiet]
most_per_hour = 3600
[screen]
watch = true
interval = 0.25
[models]
chat = "scripted"
[models.profiles.scripted]
base_url = "{url}"
model = "scripted"
timeout = 2
confirm_readings = false
"""
# With where the red cube must then be.
CHORES = (
    ("put the red cube on the pad", "pad"),
    ("point at the blue cube", "pad"),
    ("open the gripper", "pad"),
    ("把红色方块放进碗里", "bowl"),
    ("挥挥手", "bowl"),
    ("close the gripper", "bowl"),
    ("go home", "bowl"),
    ("put the red cube in the box", "box"),
    ("指向绿色方块", "box"),
    ("回到初始位置", "box"),
)
OUTAGES = (HangUp(), Fault(503), Raw("<h1>Bad gateway</h1>", 502), Fault(429), Silence())
TALK = "Octopuses have **three** hearts.\n\n- two for the gills\n- one for the body\n\n" * 5


class Day:
    def __init__(self, user, outside):
        self.tasks = Counter()  # by how they ended
        self._user, self._outside, self._companion = user, outside, user.companion
        self._things = load_scene(DEFAULT_SCENE)
        self._chores, self._outages, self._tabs = cycle(CHORES), cycle(OUTAGES), cycle(TABS)
        self._numbers = count(1)
        self._report = Path(paths.data_folder(), "report.txt")
        self._metrics = self._companion.watch.lookouts[Eye.SCREEN].metrics
        wave = self._companion.duties.read_action("wave")
        for duty in (
            Duty(Every(2), Remind("Stretch your legs"), id="reminder"),
            Duty(FileChange(str(self._report)), AddToList("Read the new report"), id="file"),
            Duty(OnSight(("BUILD FAILED",)), wave, id="screen"),
        ):
            self._companion.duties.save(duty)
        self._companion.subscribe(self._count_task)

    def _count_task(self, event):
        if isinstance(event, TraceRecorded) and event.trace.status is not None:
            self.tasks[event.trace.status.value] += 1

    async def live_round(self, number):
        """It ends as every round does, so that what is held then can be compared."""
        user, goal = self._user, self.tasks.total() + ROUND
        await self._change_looks(number)
        if number % SERIAL_EVERY == 0:
            await self._use_real_arm()
        await self._use_model()
        await self._review()
        await user.switch_to(WindowMode.BALL)
        await self._fail_a_build()
        for mode in (WindowMode.BALL, WindowMode.COMPACT, WindowMode.FULL):
            await user.switch_to(mode)
            await self._do_chores(7)
        await user.switch_to(WindowMode.CLASSIC)
        for _ in range(4):
            await user.do("opening a panel", lambda: user.session.window.open_side(next(self._tabs)))
            await self._do_chores(2)
        await self._change_a_file()
        await user.do("opening a panel", lambda: user.session.window.fold_side(True))
        await self._do_chores(goal - self.tasks.total())

    async def _do_chores(self, how_many):
        for _ in range(how_many):
            text, place = next(self._chores)
            self._user.begin(f"a task in the {self._user.switcher.mode} mode")
            await self._user.say(text)
            self._expect_cube(self._companion.desk, place)

    def _expect_cube(self, desk, place):
        base = desk.container_of(desk["red_cube"]) or desk.base_of(desk["red_cube"])
        self._user.expect(base == desk[place], f"the red cube is not on the {place}")

    async def _change_looks(self, number):
        user, change = self._user, self._user.session.preferences.change
        language, theme = ("zh", "en")[number // 2 % 2], ("dark", "light")[number % 2]
        await user.do("changing the language", lambda: change("window", language=language), 0.3)
        await user.do("changing the theme", lambda: change("window", theme=theme), 0.5)

    async def _use_model(self):
        """Each sentence is new, since the playbook would answer one that was read before."""
        user = self._user
        for _ in range(2):
            user.begin("the model is down")
            await self._outside.ask(Devices.script, *[next(self._outages)] * 3)
            turn = await user.say(f"greet visitor {next(self._numbers)} warmly", Status.NOT_UNDERSTOOD)
            user.expect(turn.source is Reader.FALLBACK, f"{turn.source} answered for a model that is down")

            user.begin("the model is up")
            await self._outside.ask(Devices.script, reading({"do": "wave"}), CHAT, TALK)
            turn = await user.say(f"greet visitor {next(self._numbers)} warmly")
            user.expect(turn.source is Reader.MODEL, f"{turn.source} answered for the model")
            turn = await user.say(f"amaze me with octopus fact {next(self._numbers)}", Status.ANSWERED)
            user.expect("three hearts" in turn.reply, f"the model's talk came out as: {turn.reply}")

    async def _fail_a_build(self):
        user, metrics, checks = self._user, self._metrics, self._metrics.checks
        user.begin("reading the screen")
        await user.wait_for(lambda: metrics.checks >= checks + 2, "a look at the screen")
        runs = self.runs_of("screen")
        self._outside.show_on_screen(f"BUILD FAILED in step {next(self._numbers)}")
        await self._expect_run("screen", runs + 1)
        self._outside.show_on_screen(f"$ make target{next(self._numbers)}")

    async def _change_a_file(self):
        self._user.begin("a file changes")
        runs, checklist = self.runs_of("file"), self._companion.checklist
        self._report.write_text("x" * next(self._numbers))
        while self.runs_of("file") == runs and self.tasks.total() % ROUND < ROUND - 1:
            await self._do_chores(1)
        await self._expect_run("file", runs + 1)
        items = [item.id for item in checklist.items() if item.content == "Read the new report"]
        self._user.expect(len(items) == 1, f"the file's duty left {len(items)} items")
        checklist.delete(*items)

    async def _review(self):
        """By hand, since no conversation here ends for long enough."""
        runs = self.runs_of(HEARTBEAT)
        await self._user.do("the heartbeat", lambda: self._companion.duties.run_now(HEARTBEAT))
        await self._expect_run(HEARTBEAT, runs + 1, (Outcome.DONE, Outcome.SILENT))

    def _progress_of(self, duty_id):
        return self._companion.duties.standing(duty_id).progress

    def runs_of(self, duty_id):
        return self._progress_of(duty_id).runs

    async def _expect_run(self, duty_id, runs, outcomes=(Outcome.DONE,)):
        await self._user.wait_for(
            lambda: self.runs_of(duty_id) >= runs and self._progress_of(duty_id).running_since is None,
            f"the {duty_id} duty",
        )
        progress = self._progress_of(duty_id)
        is_right = progress.runs == runs and progress.last_outcome in outcomes
        self._user.expect(is_right, f"run {runs} of the {duty_id} duty left {progress}")

    async def _use_real_arm(self):
        """In real time, on a desk of its own. The cable is pulled twice in mid-motion and once at rest."""
        user, arm, ask = self._user, self._companion.real_arm, self._outside.ask
        user.begin("connecting the arm")
        await self._companion.set_desk(self._things)
        problem = await arm.connect(await ask(Devices.set_up_arm, self._things)) or await arm.wake()
        user.expect(problem is None, f"the arm did not wake: {problem}")
        user.begin("a task on the serial link")
        await user.say_and_approve("put the red cube on the pad")
        self._expect_cube(await ask(Devices.true_desk), "pad")
        for text in ("point at the blue cube", "go home"):
            user.begin("a task on the serial link")
            await user.send(text)
            await self._await_motion()
            await ask(Devices.unplug)
            await user.hear(Status.FAILED)
            await self._plug_in()
            user.begin("a task on the serial link")
            await user.say(text)
        await ask(Devices.unplug)
        await self._plug_in()
        user.begin("disconnecting the arm")
        problem = await arm.disconnect()
        user.expect(problem is None, f"the arm did not rest: {problem}")
        await arm.disconnect(leave_holding=True)  # if it did not, the day goes on without it
        await ask(Devices.put_arm_away)
        await self._companion.set_desk(self._things)
        self._chores = cycle(CHORES)

    async def _await_motion(self):
        start = self._companion.desk.joints
        await self._user.wait_for(lambda: math.dist(self._companion.desk.joints, start) > 0.05, "a motion")

    async def _plug_in(self):
        user, arm = self._user, self._companion.real_arm
        user.begin("the cable is pulled")
        await user.wait_for(lambda: not arm.status.is_linked, "the link to drop")
        await asyncio.sleep(0.2)
        await self._outside.ask(Devices.plug_in)
        await user.wait_for(lambda: arm.status.is_linked, "the link to come back")
        await self._companion.reset()
        await user.wait_for(lambda: activity(user.session) is Activity.READY, "the arm to be ready")
