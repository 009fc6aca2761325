"""Lessons, the promotion rule, the shelf and the weekly duty."""

import asyncio
import sys

import pytest

from app.core.clock import VirtualClock
from app.core.learning.lesson import take_lesson
from app.core.learning.shelf import Shelf
from app.core.learning.versions import Figures, LearningError, Verdict, verdict_on
from app.storage.database import Database
from robot.learning.training import Course
from scheduler.duty import Outcome, State
from tests.app.core.duties.household import Household
from tests.app.core.harness import in_a_loop
from tests.learned import POLICY, promote

BRIEF = {"course": Course(rounds=2, desks=2, steps=8), "exam": range(1)}
BRIEF_WORKER = f"""
import functools, sys
from app.core.learning import lesson, worker
from robot.learning.training import Course
lesson.take_lesson = functools.partial(lesson.take_lesson, **{BRIEF})
worker.main(*sys.argv[1:])
"""


def figures(alone, right, wrong=0):
    return Figures(100, alone, right, wrong, 4.0)


@pytest.mark.parametrize(
    ("new", "rival", "verdict"),
    [
        (figures(95, 100), figures(None, 100), Verdict.PROMOTED),
        (figures(94, 100), figures(None, 100), Verdict.UNRELIABLE),
        (figures(100, 99), figures(None, 100), Verdict.WORSE),
        (figures(100, 99, wrong=1), figures(None, 99), Verdict.WORSE),
        (figures(98, 100), figures(99, 100), Verdict.WORSE),
        (figures(99, 100), figures(99, 100), Verdict.PROMOTED),
    ],
)
def test_the_promotion_rule(new, rival, verdict):
    assert verdict_on(new, rival) is verdict


def test_a_poor_pick_is_kept_with_its_figures_but_not_used(deskhand_home):
    promote(deskhand_home)
    shelf, shares = Shelf(deskhand_home), []
    version = take_lesson(shelf, None, VirtualClock(), shares.append, **BRIEF)
    assert (version.number, version.seed, version.rival, version.verdict) == (2, 2, 1, Verdict.UNRELIABLE)
    assert (version.figures.alone, version.figures.right, version.rival_figures.alone) == (0, 1, 1)
    assert shelf.versions()[0] == version and shelf.number_in_use() == 1
    assert shares == sorted(shares) and shares[-1] == 1


def test_a_good_pick_is_promoted_over_the_scripted_one(deskhand_home, monkeypatch):
    monkeypatch.setattr("app.core.learning.lesson.train", lambda *_: POLICY)
    shelf = Shelf(deskhand_home)
    version = take_lesson(shelf, 5, VirtualClock(), lambda share: None, **BRIEF)
    assert (version.verdict, version.rival_figures.alone, shelf.number_in_use()) == (
        Verdict.PROMOTED,
        None,
        1,
    )


def test_one_process_learns_at_a_time_and_an_interruption_keeps_nothing(deskhand_home):
    def interrupt(share):
        with pytest.raises(LearningError, match="already"):
            take_lesson(Shelf(deskhand_home), 0, VirtualClock(), interrupt)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        take_lesson(Shelf(deskhand_home), 0, VirtualClock(), interrupt)
    assert {path.suffix for path in (deskhand_home / "skills" / "pick").iterdir()} <= {".lock"}


def test_rolling_back_retraces_what_was_in_use(deskhand_home):
    shelf = Shelf(deskhand_home)
    promote(deskhand_home)
    promote(deskhand_home)
    shelf.use(0)
    assert promote(deskhand_home, rival=2).verdict is Verdict.OVERTAKEN
    assert [shelf.roll_back() for _ in range(3)] == [2, 1, 0]
    with pytest.raises(LearningError, match="nothing_earlier"):
        shelf.roll_back()


def test_damaged_records_cost_only_what_they_held(deskhand_home):
    shelf = Shelf(deskhand_home)
    promote(deskhand_home)
    promote(deskhand_home)
    for name in ("2.json", "in-use.json"):
        (deskhand_home / "skills" / "pick" / name).write_text("{")
    policy, problem = shelf.in_use()
    assert policy is None and problem is not None
    assert [version.number for version in shelf.versions()] == [1] and shelf.next_number() == 3
    shelf.use(1)
    assert shelf.number_in_use() == 1


@pytest.mark.journey
@in_a_loop
async def test_the_weekly_duty_is_off_until_enabled_and_then_reports(deskhand_home, monkeypatch):
    monkeypatch.setattr("app.core.learning.learning.COMMAND", (sys.executable, "-c", BRIEF_WORKER))
    database = Database(deskhand_home / "deskhand.sqlite3")
    home = Household(database=database)
    assert home.duties.standing("learning").duty.state is State.DISABLED
    home.duties.set_state("learning", State.ENABLED)
    home.clock.jump(days=7)
    await home.wait(seconds=20)
    assert home.outcomes("learning") == [Outcome.DONE]
    assert home.unprompted[-1].startswith("Learned pick 1 is not used")

    monkeypatch.setattr("app.core.learning.learning.COMMAND", (sys.executable, "-c", "raise SystemExit(3)"))
    home.duties.run_now("learning")
    await asyncio.sleep(0)
    await home.rest()
    assert home.outcomes("learning")[-1] is Outcome.FAILED and "stopped unexpectedly" in home.replies[-1]
    await home.companion.close(park_arm=False)
    database.close()
