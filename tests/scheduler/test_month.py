"""A month with a change of the clocks, sleep, restarts and failures, against plain date arithmetic."""

from datetime import date, datetime, timedelta

import pytest

from app.storage.database import Database
from scheduler.duty import Outcome
from scheduler.triggers import Cron, Every, Once
from tests.app.core.harness import in_a_loop
from tests.clock import BERLIN, Calendar
from tests.scheduler.rig import Rig

NAP = 1800  # s; longer than the product's, for speed


async def breaks():
    raise RuntimeError("broken")


def served_by(slots, absences):
    """The times that get a run, and whether it is late. In one absence, the first stands for all."""
    expected = []
    for slot in slots:
        missed_in = next(((start, end) for start, end in absences if start < slot <= end), None)
        if missed_in is None or not expected or expected[-1][0] <= missed_in[0]:
            expected.append((slot, missed_in is not None))
    return expected


@pytest.mark.parametrize(
    ("first_day", "change", "half_past_two"),
    [
        (date(2027, 3, 15), date(2027, 3, 28), "2027-03-28T03:00+02:00"),  # 02:30 is skipped
        (date(2027, 10, 18), date(2027, 10, 31), "2027-10-31T02:30+02:00"),  # 02:30 comes twice
    ],
)
@in_a_loop
async def test_a_month_fires_exactly_the_expected_runs(first_day, change, half_past_two, tmp_path):
    def local(day, hour, minute=0):
        return datetime(first_day.year, first_day.month, first_day.day, hour, minute) + timedelta(days=day)

    def stamp(moment):
        return moment.replace(tzinfo=BERLIN).timestamp()

    clock = Calendar(local(0, 0, 10))
    rig = Rig(Database(tmp_path / "month.sqlite3"), clock, longest_nap=NAP)
    rig.add("weekdays", Cron("0 18 * * 1-5"))
    rig.add("night", Cron("30 2 * * *"))
    rig.add("sevens", Every(7 * 3600))
    rig.add("slept_through", Once(local(4, 9).replace(tzinfo=BERLIN)))
    rig.add("broken", Cron("0 12 * * *"), breaks)
    rig.add("stuck", Cron("0 18 * * *"), lambda: clock.sleep(10**9), timeout=60)

    absences = []
    for start, hours, is_restart in [
        (local(2, 17, 20), 3, False),
        (local(3, 22, 20), 58, False),
        (local(9, 18, 20), 0, True),
        (local(16, 11, 20), 49, True),
        (local(24, 1, 20), 2, False),
    ]:
        await clock.run_until(start)
        absences.append((stamp(start), stamp(start) + hours * 3600))
        if is_restart:
            await rig.restart(hours=hours)
        else:
            clock.jump(hours=hours)
            rig.scheduler.wake()  # as its own nap would, were it not so long here
    await clock.run_until(local(31, 0, 5))
    await rig.scheduler.close()

    days, began, ended = range(31), stamp(local(0, 0, 10)), stamp(local(31, 0, 5))
    odd_night = datetime.fromisoformat(half_past_two).timestamp()
    slots = {
        "weekdays": [stamp(local(day, 18)) for day in days if local(day, 0).weekday() < 5],
        "night": [odd_night if local(day, 0).date() == change else stamp(local(day, 2, 30)) for day in days],
        "sevens": list(range(int(began) + 7 * 3600, int(ended), 7 * 3600)),
        "slept_through": [stamp(local(4, 9))],
        "broken": [stamp(local(day, 12)) for day in days],
        "stuck": [stamp(local(day, 18)) for day in days],
    }
    for name, times in slots.items():
        fired = [(each.due.timestamp(), each.is_late) for each in rig.firings if each.duty.id == name]
        assert fired == served_by(times, absences), name
        assert len(rig.outcomes(name)) == len(fired) == rig.registry.progress(name).runs
    for firing, started in zip(rig.firings, rig.started_at, strict=True):
        assert firing.is_late or started.timestamp() == firing.due.timestamp()
    assert set(rig.outcomes("broken")) == {Outcome.FAILED}
    assert set(rig.outcomes("stuck")) == {Outcome.TIMED_OUT}
    assert set(rig.outcomes("weekdays")) == {Outcome.DONE}
