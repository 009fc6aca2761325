from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from scheduler.conditions import Conditions, Hold, Hours, Presence, Reason, WindowMode
from scheduler.duty import Outcome, Report, State
from scheduler.gate import Rules
from scheduler.triggers import Cron, DutyError, Every, Once, OnEvent
from tests.app.core.harness import in_a_loop
from tests.clock import Calendar, settle
from tests.scheduler.rig import Rig

# The calendar starts on a Monday at 12:00.


def set_state(rig, name, state):
    rig.registry.save(replace(rig.registry.need(name), state=state))


async def fails():
    return Report(Outcome.FAILED)


@in_a_loop
async def test_an_event_starts_one_countdown_that_another_can_cancel():
    rig = Rig()
    rig.add("review", OnEvent("ended", 300, cancelled_by="started"))
    for event, minutes in [("ended", 4), ("started", 10), ("ended", 2), ("ended", 20)]:
        rig.scheduler.emit(event)
        await rig.clock.run(minutes=minutes)
    assert rig.times("review") == ["12:21"]


@in_a_loop
async def test_a_countdown_survives_a_restart_but_not_being_disabled():
    rig = Rig()
    rig.add("kept", OnEvent("ended", 300))
    rig.add("dropped", OnEvent("ended", 300))
    rig.scheduler.emit("ended")
    set_state(rig, "dropped", State.DISABLED)
    await rig.restart(minutes=1)
    set_state(rig, "dropped", State.ENABLED)
    await rig.clock.run(minutes=10)
    assert (rig.times("kept"), rig.times("dropped")) == (["12:05"], [])


@in_a_loop
async def test_a_paused_duty_catches_up_once_and_a_disabled_one_does_not():
    rig = Rig()
    for name in ("paused", "disabled"):
        rig.add(name, Cron("*/10 * * * *"), state=State(name))
    await rig.clock.run(minutes=35)
    assert (rig.why("paused").reason, rig.why("disabled").reason) == (Reason.PAUSED, Reason.DISABLED)
    for name in ("paused", "disabled"):
        set_state(rig, name, State.ENABLED)
    await rig.clock.run(minutes=6)
    assert (rig.times("paused"), rig.times("disabled")) == (["12:35", "12:40"], ["12:40"])


@in_a_loop
async def test_a_slow_duty_neither_overlaps_itself_nor_delays_another():
    rig = Rig()
    rig.add("slow", Every(60), lambda: rig.clock.sleep(150))
    rig.add("quick", Every(60))
    await rig.clock.run(minutes=7)
    assert rig.times("slow") == ["12:01", "12:04", "12:07"]
    assert len(rig.times("quick")) == 7
    with pytest.raises(DutyError, match="running"):
        rig.scheduler.run_now("slow")


@in_a_loop
async def test_failures_back_off_also_across_a_restart_and_success_ends_that():
    rig = Rig()
    rig.add("flaky", Every(10), fails)
    await rig.clock.run(seconds=110)
    await rig.restart(seconds=0)
    await settle()
    assert rig.why("flaky").reason in (Reason.NOT_DUE, Reason.BACKING_OFF)
    rig.work["flaky"] = None
    await rig.clock.run(seconds=125)
    assert rig.times("flaky", "%M:%S") == ["00:10", "00:40", "01:40", "03:40", "03:50"]
    assert not any(firing.is_late for firing in rig.firings)


@in_a_loop
async def test_a_run_that_asks_to_be_tried_again_is_so_a_few_times():
    async def try_again():
        return Report(Outcome.FAILED, try_again=True)

    rig = Rig()
    rig.add("review", OnEvent("ended"), try_again)
    rig.scheduler.emit("ended")
    await rig.clock.run(hours=1)
    assert rig.times("review", "%M:%S") == ["00:00", "00:30", "01:30", "03:30"]


@in_a_loop
async def test_a_cooldown_survives_a_restart():
    rig = Rig()
    rig.add("alert", OnEvent("seen"), cooldown=300)
    rig.scheduler.emit("seen")
    await rig.clock.run(minutes=1)
    await rig.restart(seconds=0)
    rig.scheduler.emit("seen")
    await rig.clock.run(minutes=10)
    assert rig.times("alert") == ["12:00", "12:05"]


@in_a_loop
async def test_a_run_that_a_crash_cut_short_is_recorded_and_not_repeated():
    rig = Rig()
    rig.add("once", Once(rig.clock.now() + timedelta(minutes=1)), lambda: rig.clock.sleep(500))
    await rig.clock.run(minutes=2)
    survivor = Rig(rig.database, Calendar(datetime(2027, 3, 1, 12, 3)))
    await survivor.clock.run(minutes=5)
    assert (survivor.firings, survivor.outcomes("once")) == ([], [Outcome.INTERRUPTED])
    assert survivor.why("once").reason is Reason.FINISHED


@in_a_loop
async def test_setting_the_clock_back_neither_doubles_nor_loses_a_run():
    rig = Rig()
    rig.add("lunch", Cron("30 12 * * *"))
    rig.add("period", Every(3000))
    await rig.clock.run(minutes=40)
    rig.clock.jump(hours=-1)
    await rig.clock.run(minutes=65)
    assert (rig.times("lunch"), rig.times("period")) == (["12:30"], ["11:50", "12:40"])


@in_a_loop
async def test_a_clock_that_was_years_ahead_does_not_silence_a_duty_for_years():
    rig = Rig()
    rig.add("lunch", Cron("30 12 * * *"))
    rig.clock.jump(days=1000)
    await rig.clock.run(minutes=1)
    await rig.restart(days=-1000)
    await rig.clock.run(minutes=30)
    assert rig.times("lunch", "%Y %H:%M")[1:] == ["2027 12:30"]


@in_a_loop
async def test_times_of_day_follow_a_new_time_zone():
    rig = Rig()
    rig.add("evening", Cron("0 20 * * *"))
    await settle()
    rig.clock.local_zone = ZoneInfo("Asia/Shanghai")
    await rig.clock.run(minutes=61)
    assert rig.times("evening") == ["20:00"]


@pytest.mark.parametrize(
    ("conditions", "against", "reason"),
    [
        (Conditions(modes=(WindowMode.CLASSIC,)), {"mode": WindowMode.BALL}, Reason.WINDOW_MODE),
        (Conditions(user=Presence.ACTIVE), {"idle_seconds": 600}, Reason.USER_AWAY),
        (Conditions(user=Presence.AWAY, idle_minutes=0), {"idle_seconds": -1}, Reason.USER_ACTIVE),
        (Conditions(outside_conversation=True), {"is_in_conversation": True}, Reason.IN_CONVERSATION),
    ],
)
@in_a_loop
async def test_a_duty_waits_for_its_condition_and_is_not_late_for_that(conditions, against, reason):
    rig = Rig()
    rig.circumstances = against
    rig.add("patient", Cron("1 12 * * *"), conditions=conditions)
    await rig.clock.run(minutes=30)
    assert (rig.firings, rig.why("patient").reason) == ([], reason)
    rig.circumstances = {}
    await rig.clock.run(seconds=15)
    assert [firing.is_late for firing in rig.firings] == [False]


@in_a_loop
async def test_hours_cross_midnight():
    rig = Rig(clock=Calendar(datetime(2027, 3, 1, 20, 30)), longest_nap=600)
    rig.add("owl", Cron("0 * * * *"), conditions=Conditions(active_hours=Hours.read("22:15-01:30")))
    rig.add("lark", Cron("0 * * * *"), conditions=Conditions(quiet_hours=Hours.read("22:15-01:30")))
    await rig.clock.run(hours=6)
    assert rig.times("owl") == ["22:15", "23:00", "00:00", "01:00"]
    assert rig.times("lark") == ["21:00", "22:00", "01:30", "02:00"]


@in_a_loop
async def test_do_not_disturb_holds_everything_and_makes_it_late():
    rig = Rig()
    rig.gate.rules = Rules(do_not_disturb=True)
    rig.add("appointment", Cron("5 12 * * *"))
    await rig.clock.run(minutes=30)
    assert (rig.firings, rig.why("appointment")) == ([], Hold(Reason.DO_NOT_DISTURB))
    rig.gate.rules = Rules()
    await rig.clock.run(seconds=15)
    assert [firing.is_late for firing in rig.firings] == [True]


@pytest.mark.parametrize(("keep_appointments", "expected"), [(True, "12:05"), (False, "12:45")])
@in_a_loop
async def test_quiet_hours_hold_all_but_an_appointment(keep_appointments, expected):
    rig = Rig()
    rig.gate.rules = Rules(quiet_hours=Hours.read("22:00-12:45"), keep_appointments=keep_appointments)
    rig.add("appointment", Cron("5 12 * * *"))
    rig.add("routine", Cron("*/20 * * * *"))
    await rig.clock.run(minutes=50)
    assert (rig.times("appointment"), rig.times("routine")) == ([expected], ["12:45"])


@in_a_loop
async def test_the_hourly_limit_counts_what_spoke_and_survives_a_restart():
    async def silent():
        return Report(Outcome.SILENT)

    rig = Rig()
    rig.gate.rules = Rules(most_per_hour=2)
    for name, work in [("mute", silent), ("a", None), ("b", None), ("c", None)]:
        rig.add(name, OnEvent("go"), work)
    rig.scheduler.emit("go")
    await rig.clock.run(minutes=10)
    await rig.restart(seconds=0)
    await rig.clock.run(minutes=10)
    assert rig.why("c") == Hold(Reason.RATE_LIMIT, rig.clock.now() + timedelta(minutes=40))
    await rig.clock.run(minutes=50)
    assert [rig.times(name) for name in ("mute", "a", "b", "c")] == [["12:00"]] * 3 + [["13:00"]]


@in_a_loop
async def test_the_budget_of_model_calls_survives_a_restart_and_is_new_each_day():
    rig = Rig()
    rig.gate.rules = Rules(model_calls_per_day=2)
    assert [rig.gate.take_model_call() for _ in range(3)] == [True, True, False]
    await rig.restart(hours=11)
    assert (rig.gate.take_model_call(), rig.gate.usage().model_calls) == (False, 2)
    rig.clock.jump(hours=1)
    assert (rig.gate.take_model_call(), rig.gate.usage().model_calls) == (True, 1)


@in_a_loop
async def test_run_now_passes_the_gate_keeps_the_schedule_and_respects_disabled():
    rig = Rig()
    rig.add("lunch", Cron("30 12 * * *"))
    rig.add("off", Every(60), state=State.DISABLED)
    rig.gate.rules = Rules(do_not_disturb=True)
    rig.scheduler.run_now("lunch")
    await settle()
    rig.gate.rules = Rules()
    await rig.clock.run(hours=1)
    assert rig.times("lunch") == ["12:00", "12:30"]
    with pytest.raises(DutyError, match="disabled"):
        rig.scheduler.run_now("off")


@in_a_loop
async def test_undoing_a_deletion_repeats_no_run():
    rig = Rig()
    rig.add("once", Once(rig.clock.now() + timedelta(minutes=1)))
    await rig.clock.run(minutes=2)
    rig.registry.save(rig.registry.delete("once"))
    await rig.clock.run(minutes=2)
    assert rig.outcomes("once") == [Outcome.DONE]


@in_a_loop
async def test_duties_run_while_nothing_can_be_stored_and_are_stored_later():
    rig = Rig()
    rig.add("minutely", Every(60))
    rig.database.execute("PRAGMA query_only = ON")
    await rig.clock.run(minutes=3)
    assert len(rig.firings) == 3 and rig.complaints
    rig.database.execute("PRAGMA query_only = OFF")
    await rig.restart(seconds=0)
    await rig.clock.run(seconds=30)
    assert rig.outcomes("minutely") == [Outcome.DONE] * 3


@in_a_loop
async def test_a_damaged_duty_is_reported_kept_and_harms_no_other():
    rig = Rig()
    rig.add("sound", Every(60))
    rig.add("damaged", Every(60))
    rig.database.execute("UPDATE duties SET body = replace(body, '60', '-1') WHERE id = 'damaged'")
    await rig.restart(seconds=0)
    await rig.clock.run(minutes=1)
    assert [firing.duty.id for firing in rig.firings] == ["sound"]
    assert "damaged" in str(rig.complaints[0])
    assert len(rig.database.execute("SELECT id FROM duties")) == 2


@pytest.mark.parametrize(
    "make",
    [
        lambda: Every(0),
        lambda: Every(float("nan")),
        lambda: Once(datetime(2027, 1, 1)),
        lambda: Cron("61 * * * *"),
        lambda: Cron("* * * * * *"),
        lambda: Cron("0 0 30 2 *"),
        lambda: Cron("9" * 5000 + " * * * *"),
        lambda: Hours.read("25:00-07:00"),
    ],
)
def test_a_trigger_that_makes_no_sense_is_refused(make):
    with pytest.raises(DutyError):
        make()
