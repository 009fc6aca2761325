import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from app.cli.duties import duties
from app.storage.database import Database
from app.storage.duties import DutyStore
from app.storage.paths import database_path, settings_path
from scheduler.duty import ArmWork, BuiltIn, Duty, Outcome, Progress, Remind, Run, StandingApproval
from scheduler.triggers import Cron, Every, OnEvent, OnSight
from tests.app.cli.command import complaint

SOON = datetime.now(UTC).replace(microsecond=0) + timedelta(days=1)
APPROVED = ArmWork("tidy the desk", "{}", approval=StandingApproval(("red_cube",), SOON))
DUTIES = (
    Duty(OnEvent("conversation_ended", 300), BuiltIn(), id="heartbeat"),
    Duty(Cron("0 18 * * 1-5"), APPROVED, id="aaaa11111111"),
    Duty(Every(3600), Remind("喝水\x1b[2J"), id="aaaa22222222"),
)


@pytest.fixture(autouse=True)
def stored(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with closing(Database(database_path())) as database:
        store = DutyStore(database, pytest.fail)
        for duty in DUTIES:
            store.save(duty, Progress(due=SOON))
        failed = Run(DUTIES[1].id, SOON, SOON, 2.0, Outcome.FAILED, "The box is full.")
        store.record({failed.duty_id: Progress(due=SOON, last_outcome=failed.outcome)}, [failed])


def run(*arguments):
    return CliRunner().invoke(duties, arguments, catch_exceptions=False)


def as_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_list_has_one_harmless_line_for_each_duty():
    _, tidy, drink = run().stdout.splitlines()
    assert "Tidy the desk · Every weekday at 18:00 · Last run: failed · Next run" in tidy
    assert "喝水" in drink and "\x1b" not in drink
    listed = as_json()
    assert (listed["gate"]["model_calls"], listed["gate"]["model_calls_per_day"]) == (0, 30)
    assert datetime.fromisoformat(listed["duties"][1]["next_run"]) == SOON


def test_a_screen_rule_stays_in_its_columns_and_is_not_said_to_wait_for_a_mode():
    settings_path().write_text("[screen]\nwatch = true\n")
    with closing(Database(database_path())) as database:
        rule = Duty(OnSight(("failed",)), Remind("look"), id="preset_build_failed")
        DutyStore(database, pytest.fail).save(rule, Progress())
    assert len({line.index("Enabled") for line in run().stdout.splitlines()}) == 1
    assert as_json("show", rule.id)["duty"]["why"]["reason"] == "awaiting_trigger"


def test_a_duty_is_shown_with_its_history_and_approval():
    page = run("show", "Tidy the  desk").stdout
    assert "Why it is not running now: Not due yet" in page and "The box is full." in page
    shown = as_json("show", "aaaa1")
    assert [each["outcome"] for each in shown["history"]] == ["failed"]
    assert (shown["duty"]["approval"]["things"], shown["duty"]["approval"]["valid"]) == (["red_cube"], True)


def test_changes_are_stored():
    for command, state in [("pause", "paused"), ("disable", "disabled"), ("resume", "enabled")]:
        run(command, "heartbeat")
        assert as_json("show", "heartbeat")["duty"]["state"] == state
    run("revoke", "aaaa1")
    assert as_json("show", "aaaa1")["duty"]["approval"] is None
    assert run("delete", "aaaa1").stdout == "Deleted “Tidy the desk”\n"
    assert [each["id"] for each in as_json()["duties"]] == ["heartbeat", "aaaa22222222"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("delete", "aaaa"), "several"),
        (("delete", ""), "No duty is called"),
        (("delete", "heartbeat"), "not deleted"),
        (("revoke", "aaaa2"), "does not use the arm"),
    ],
)
def test_what_cannot_be_done_is_named_and_changes_nothing(arguments, cause):
    before, result = as_json(), run(*arguments)
    assert result.exit_code != 0 and cause in result.stderr
    assert as_json() == before


def test_the_real_command_turns_an_unknown_duty_down_in_one_line():
    assert "nonesuch" in complaint("duties", "pause", "nonesuch")
