"""Drawn screens through the real gate and the real OCR. Only the model is scripted."""

import asyncio
import gc
import weakref

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.vision.screens import Screen, log_lines
from vision.frames import Region
from vision.reading.reader import LocalReader
from vision.screen.gate import ScreenGate
from vision.watching.metrics import prometheus_text
from vision.watching.rules import Rule
from vision.watching.watcher import UndecidedError, Watcher
from vision.worker import WorkerError

FAILED = Rule("failed", ("build failed",))
LOADING = Rule("loading", ("loading",), on_disappear=True)
ALARM = Rule("alarm", description="an alarm")


@pytest.fixture(scope="module")
def ocr():
    reader = LocalReader()
    yield reader
    reader.close()


class Model:
    """Sees an alarm in anything red."""

    def __init__(self):
        self.asked, self.has_budget, self.error = [], True, None

    async def judge(self, picture, text, rules):
        if self.error:
            raise self.error
        if not self.has_budget:
            return None
        self.asked.append((picture.shape[:2], text))
        return [rule.id for rule in rules] if (picture == (255, 0, 0)).all(axis=2).any() else []


class Watch:
    """A watcher, and a tap on the line to its reader."""

    def __init__(self, ocr, **options):
        self.ocr, self.read_sizes, self.error, self.model = ocr, [], None, Model()
        self.watcher = Watcher(ScreenGate(), self, self.model, **options)

    async def read(self, frame):
        if self.error:
            raise self.error
        self.read_sizes.append(frame.shape[:2])
        return await self.ocr.read(frame)

    def sample(self, screen, *rules, blanked=()):
        for region in blanked:
            screen.box(region.left, region.top, region.width, region.height, "gray")
        return asyncio.run(self.watcher.sample(screen.frame, rules, blanked))

    def firings(self, rule, *screens, **options):
        """The indices of the screens at which the rule fires."""
        samples = [self.sample(screen, rule, **options) for screen in screens]
        assert [sample.failure for sample in samples] == [None] * len(samples)
        return [index for index, sample in enumerate(samples) if sample.sightings]


@pytest.fixture
def watch(ocr):
    return Watch(ocr)


def showing(*lines):
    return Screen().text(20, 20, *lines)


def alarm(x=100):
    return Screen().box(x, 100, 60, 60, "red")


def test_a_rule_fires_when_its_text_appears_and_again_for_each_new_occurrence(watch):
    once, twice = ("make", "BUILD FAILED"), ("make", "BUILD FAILED", "make", "BUILD FAILED")
    screens = [showing(*lines) for lines in ((), once, once, twice[:3], twice, (), once)]
    assert watch.firings(FAILED, *screens) == [1, 4, 6]


def test_a_sighting_holds_the_whole_line_though_only_its_end_changed(watch):
    watch.sample(showing("Nightly BUILD PASSED"), FAILED)
    (sighting,) = watch.sample(showing("Nightly BUILD FAILED"), FAILED).sightings
    assert (sighting.rule_id, sighting.text) == ("failed", "Nightly BUILD FAILED")
    assert sighting.region.holds(25, 28)
    assert all(width < 200 for _, width in watch.read_sizes)


def test_what_is_there_at_the_start_or_when_a_rule_is_added_is_baseline(watch):
    assert watch.firings(FAILED, showing("BUILD FAILED"), showing("BUILD FAILED", "make clean")) == []
    later = Rule("later", ("disk full",))
    assert watch.firings(later, showing("disk full"), showing("disk full", "make clean")) == []


def test_nothing_is_read_without_a_rule_a_change_or_an_area_that_it_touches(watch):
    assert [watch.sample(screen).changed for screen in (Screen(), showing("BUILD FAILED"))] == [False, True]
    corner = Rule("corner", ("build failed",), area=Region(300, 150, 180, 120))
    assert watch.firings(corner, Screen(), Screen(), showing("BUILD FAILED")) == []
    assert watch.read_sizes == []
    assert watch.firings(corner, Screen().text(320, 200, "BUILD FAILED")) == [0]


def test_a_window_that_moves_fires_nothing(watch):
    screens = [
        Screen().dialog(x, y, "BUILD FAILED", "Loading") for x, y in ((10, 10), (240, 170), (200, 150))
    ]
    assert [watch.sample(screen, FAILED, LOADING).sightings for screen in screens] == [()] * 3


def test_an_error_in_a_scrolling_log_fires_once_even_if_its_twin_is_just_leaving(watch):
    log = log_lines(20)
    log[6] = log[12] = "BUILD FAILED"
    assert watch.firings(FAILED, *(showing(*log[top : top + 5]) for top in (0, 3, 5, 9, 11))) == [1, 3]


def test_a_line_that_scrolls_onto_its_twin_is_not_new(watch):
    log = ["make all", "Linking shell", "BUILD FAILED", "BUILD FAILED", "Packing maps", "Signing audio"]
    assert watch.firings(FAILED, showing(*log[:5]), showing(*log[1:])) == []


def test_a_line_that_counts_on_is_not_new_but_its_last_digit_is_read(watch):
    rules = (Rule("copying", ("copying",)), Rule("nearly", ("98%",)))
    samples = [watch.sample(showing(f"Copying {share}%"), *rules) for share in (97, 98)]
    assert [found.rule_id for sample in samples for found in sample.sightings] == ["nearly"]


def test_a_rule_for_disappearing_waits_for_the_last_occurrence(watch):
    both, one = (
        showing("Loading maps").text(20, 200, "Loading audio"),
        Screen().text(20, 200, "Loading audio"),
    )
    assert watch.firings(LOADING, both, one, Screen(), Screen()) == [2]


def test_all_keywords_fire_when_the_last_one_comes(watch):
    rule = Rule("all", ("deploy", "failed"), needs_all=True)
    lines = ("Deploy", "", "failed", "", "Deploy")
    assert watch.firings(rule, *(showing(*lines[:count]) for count in (0, 1, 3, 5))) == [2]


def test_a_veto_that_was_always_there_counts_and_its_leaving_fires_nothing(watch):
    rule = Rule("real", ("build failed",), vetoes=("dry run",))
    dry = [showing(*lines).text(300, 200, "Dry run") for lines in ((), ("BUILD FAILED",))]
    assert watch.firings(rule, *dry, showing("BUILD FAILED")) == []


def test_a_blanked_window_neither_reveals_nor_removes_anything(watch):
    places = ([], [Region(10, 10, 150, 60)], [Region(70, 60, 150, 60)], [Region(300, 100, 150, 60)], [])
    samples = [watch.sample(showing("BUILD FAILED", "Loading"), FAILED, LOADING, blanked=b) for b in places]
    assert [(sample.changed, sample.sightings) for sample in samples] == [(False, ())] * 5


def test_text_beside_a_blanked_window_that_stands_still_fires(watch):
    assert watch.firings(FAILED, Screen(), showing("BUILD FAILED"), blanked=[Region(120, 10, 99, 99)]) == [1]


def test_a_line_that_scrolls_under_a_blanked_window_is_not_new_when_it_comes_out(watch):
    log = log_lines(20)
    log[9] = "BUILD FAILED"
    screens = (showing(*log[top : top + 7]) for top in (0, 3, 6, 8))
    assert watch.firings(FAILED, *screens, blanked=[Region(0, 55, 200, 36)]) == [1]


def test_a_clock_is_read_once(watch):
    for minute in (17, 18, 19, 20):
        watch.firings(FAILED, *[Screen().text(400, 240, f"14:{minute}")] * 5)
    assert len(watch.read_sizes) == 1


@pytest.mark.parametrize("hashing", ["phash", "dhash", "ahash"])
def test_a_region_seen_before_is_not_read_again_nor_taken_for_one_like_it(ocr, hashing):
    watch, rule = Watch(ocr, hashing=hashing), Rule("eight", ("job 8 done",))
    screens = [screen for job in (3, 8, 3, 8) for screen in (Screen(), showing(f"Nightly job {job} done"))]
    assert watch.firings(rule, *screens[:4]) == [3]
    reads = len(watch.read_sizes)
    assert watch.firings(rule, *screens[4:]) == [3]
    assert len(watch.read_sizes) == reads


def test_a_change_waits_until_the_reader_works_again(watch):
    watch.sample(Screen(), FAILED)
    watch.error = WorkerError("lost")
    failed = watch.sample(showing("BUILD FAILED"), FAILED)
    assert (failed.changed, failed.failure, failed.is_pending) == (True, watch.error, True)
    watch.error = None
    again = watch.sample(showing("BUILD FAILED"), FAILED)
    assert (again.changed, len(again.sightings), again.is_pending) == (False, 1, False)

    families = text_string_to_metric_families(prometheus_text({"screen": watch.watcher.metrics}))
    values = {
        row.name.removeprefix("proactive_vision_"): row.value for each in families for row in each.samples
    }
    expected = {"checks_total": 3, "analyses_total": 2, "failures_total": 1, "firings_total": 1}
    assert expected.items() <= values.items()
    assert (values["skipped_ratio"], values["latency_seconds_count"]) == (pytest.approx(1 / 3), 2)


def test_a_cancelled_sample_loses_nothing(watch):
    watch.sample(Screen(), FAILED)
    watch.error = asyncio.CancelledError()
    with pytest.raises(asyncio.CancelledError):
        watch.sample(showing("BUILD FAILED"), FAILED)
    watch.error = None
    assert watch.firings(FAILED, showing("BUILD FAILED")) == [0]


def test_another_resolution_starts_a_new_baseline(watch):
    assert watch.firings(FAILED, Screen(), *[Screen(640, 360).text(20, 20, "BUILD FAILED")] * 2) == []


def test_a_description_fires_as_it_comes_true_and_a_known_picture_is_not_judged_again(watch):
    assert watch.firings(ALARM, Screen(), alarm(), alarm(), alarm(300), Screen(), alarm(), Screen()) == [1, 5]
    asked = len(watch.model.asked)
    assert watch.firings(ALARM, alarm()) == [0]
    assert len(watch.model.asked) == asked


def test_a_description_can_disappear(watch):
    rule = Rule("over", description="an alarm", on_disappear=True)
    assert watch.firings(rule, alarm(), alarm(300), Screen(), Screen()) == [2]


def test_the_model_sees_only_changes_with_the_keywords_and_only_the_rules_area(watch):
    rule = Rule("red", ("error",), description="an alarm", area=Region(0, 0, 120, 80))
    grave = showing("error: no disk").box(20, 60, 30, 10, "red")
    assert watch.firings(rule, Screen(), showing("all is well"), grave) == [2]
    assert watch.model.asked == [((80, 120), "error: no disk")]


def test_a_question_waits_for_budget_or_a_working_model_without_being_read_again(watch):
    watch.sample(Screen(), ALARM, FAILED)
    screen, watch.model.has_budget = alarm().text(20, 20, "BUILD FAILED"), False
    first = watch.sample(screen, ALARM, FAILED)
    assert ([found.rule_id for found in first.sightings], first.is_pending) == (["failed"], True)
    reads, watch.model.error = len(watch.read_sizes), ConnectionError()
    assert watch.sample(screen, ALARM, FAILED).failure is watch.model.error
    watch.model.has_budget, watch.model.error = True, None
    assert [found.rule_id for found in watch.sample(screen, ALARM, FAILED).sightings] == ["alarm"]
    assert len(watch.read_sizes) == reads


def test_present_says_whether_and_where_it_is_there_now(watch):
    def present(screen, rule):
        return asyncio.run(watch.watcher.present(screen.frame, rule))

    screen = alarm().text(200, 200, "BUILD FAILED")
    assert present(screen, FAILED).region.holds(240, 208)
    assert present(screen, ALARM)
    assert present(screen, LOADING) is None
    assert present(screen, Rule("empty")) is None
    assert present(screen, Rule("outside", ("build",), area=Region(900, 900, 50, 50))) is None
    watch.model.has_budget = False
    with pytest.raises(UndecidedError):
        present(screen, Rule("other", description="a cat"))


def test_a_watcher_that_is_dropped_lets_go_of_its_pictures_at_once(ocr):
    watcher = Watcher(ScreenGate(), ocr)
    asyncio.run(watcher.sample(Screen().frame, [FAILED]))
    remains = weakref.ref(watcher)
    gc.disable()
    try:
        del watcher
        assert remains() is None
    finally:
        gc.enable()
