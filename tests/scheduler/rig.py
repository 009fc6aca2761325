"""A real scheduler on a real database, whose duties do what a test tells them to."""

from app.storage.database import Database
from app.storage.duties import DutyStore
from app.storage.records import Memo
from scheduler.conditions import Situation
from scheduler.duty import Duty, Outcome, Remind, Report
from scheduler.engine import Scheduler
from scheduler.gate import Gate, Rules, Spent
from scheduler.registry import Registry
from tests.clock import Calendar


class Rig:
    def __init__(self, database=None, clock=None, longest_nap=15):
        self.database, self.clock = database or Database.in_memory(), clock or Calendar()
        self.firings, self.started_at, self.complaints = [], [], []
        self.work, self.circumstances = {}, {}
        self._longest_nap = longest_nap
        self.start(Rules(most_per_hour=1000))

    def start(self, rules=None):
        """Afresh, with nothing but the database."""
        spent = Memo(self.database, "spent", Spent(), self.complaints.append)
        spent.refresh()
        rules = rules or self.gate.rules
        self.gate = Gate(self.clock, spent)
        self.gate.rules = rules
        self.registry = Registry(DutyStore(self.database, self.complaints.append), self.clock)
        self.registry.refresh()
        self.scheduler = Scheduler(self.registry, self.gate, self.clock, self, self._longest_nap)
        self.scheduler.start()

    async def restart(self, **downtime):
        await self.scheduler.close()
        self.clock.jump(**downtime)
        self.start()

    def add(self, name, trigger, work=None, **fields):
        self.work[name] = work
        self.registry.save(Duty(trigger, Remind(name), id=name, **fields))

    def why(self, name):
        return self.scheduler.standing(self.registry.need(name)).why

    def outcomes(self, name):
        return [run.outcome for run in reversed(self.registry.history(name))]

    def times(self, name, form="%H:%M"):
        """When it began, in local time."""
        runs = zip(self.firings, self.started_at, strict=True)
        return [f"{started:{form}}" for firing, started in runs if firing.duty.id == name]

    def situation(self):
        return Situation(self.clock.now(), **self.circumstances)

    def obstacle(self, duty):
        return None

    def blindness(self, duty):
        return None

    async def perform(self, firing):
        self.firings.append(firing)
        self.started_at.append(self.clock.now())
        work = self.work[firing.duty.id]
        return (work and await work()) or Report(Outcome.DONE)

    def show(self, duty_ids):
        pass
