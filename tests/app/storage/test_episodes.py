"""The folder of episodes. Those in released/ are never regenerated: every version must open them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from app.storage.episode_index import Filter
from app.storage.episodes import EpisodeStore
from robot.episodes.episode import Outcome
from robot.episodes.folder import (
    LOG_FILE,
    SUMMARY_FILE,
    EpisodeError,
    NewerFormatError,
    episode_ids,
    read_episode,
    read_pictures,
    salvaged_summary,
)
from robot.episodes.records import Record, packed

RELEASED = Path(__file__).parent / "released" / "episodes-1"
SEEN, REAL, CRASHED = (f"20261225-120000-0000000{number}" for number in "123")
DRAFT = Path("recording", "0123456789abcdef", CRASHED)


@pytest.fixture
def store(tmp_path):
    with closing(EpisodeStore(shutil.copytree(RELEASED, tmp_path / "episodes"))) as store:
        yield store


def ids(store, **wanted):
    return [entry.id for entry in store.find(Filter(**wanted)).entries]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_first_episodes_open_whole(store):
    assert ids(store) == [CRASHED, REAL, SEEN]
    seen, real, crashed = (read_episode(store.root / name) for name in (SEEN, REAL, CRASHED))
    assert (seen.summary.sentence, seen.summary.events[0].text) == ("把红色方块放进盒子", "易碎")
    assert np.allclose([seen.state[:, 0], seen.action[:, 0]], [np.arange(6) / 100, np.arange(1, 7) / 100])
    assert [len(seen.desk_at(tick).things) for tick in (2, 3)] == [2, 3]
    assert (seen.desk_at(5).held, seen.desk_at(5)["white_glass"].fragile) == ("red_cube", True)
    assert seen.observed.poses[:, 0, 0] == pytest.approx([0.25] * 4 + [0.29] * 2)
    assert seen.observed.held.tolist() == [-1] * 4 + [0] * 2
    assert (real.truth, real.summary.calibration[5].homing_offset) == (None, -500)
    assert [picture.tick for picture in read_pictures(real.folder, *real.summary.cameras)] == [0, 3]
    (span,) = crashed.summary.skills
    assert (crashed.summary.outcome, span.end, span.went_well) == (Outcome.CUT_SHORT, 6, False)
    assert not any((store.root / "recording").iterdir())


def test_a_log_that_ends_anywhere_gives_the_rows_before_that(store):
    log = store.root / DRAFT / LOG_FILE
    whole, counts = log.read_bytes(), []
    for length in (*range(0, len(whole), 37), len(whole)):
        log.write_bytes(whole[:length] + bytes(20))  # a power cut may leave zeros
        counts.append(summary.ticks if (summary := salvaged_summary(log.parent)) else 0)
    assert counts == sorted(counts) and set(counts) == set(range(7))  # each of its six rows is a record


def test_filters_and_stars_outlive_the_index(store):
    store.star(REAL, True)
    store.star(SEEN, False)
    store.close()
    for index in store.root.glob("index*"):
        index.write_bytes(b"not a database" * 100)
    assert ids(store, only_starred=True) == [REAL]
    assert ids(store, text="盒子 红色", outcome=Outcome.DONE, origin="person") == [REAL, SEEN]
    assert ids(store, text="%") == ids(store, origin="duty") == []
    shutil.rmtree(store.root / REAL)
    listing = store.find(limit=1)
    assert (len(listing.entries), listing.matching) == (1, 2)
    assert listing.usage.size == sum(
        len(each) for name in (SEEN, CRASHED) for each in files_in(store.root / name).values()
    )


def test_the_quota_takes_the_oldest_without_a_star_and_never_the_newest(store):
    newest = shutil.copytree(store.root / REAL, store.root / "20270101-000000-00000000").name
    assert store.prune(store.find().usage.size - 1, newest)
    assert episode_ids(store.root) == [SEEN, CRASHED, newest]
    (store.root / CRASHED / "starred").touch()  # behind the index's back
    assert not store.prune(0, newest)
    assert episode_ids(store.root) == [SEEN, CRASHED, newest]


def test_a_newer_format_is_refused_and_left_untouched(store):
    store.find()  # so that the index has it as an ordinary one
    newer = json.dumps({"version": 2, "anything": "else"}).encode()
    (store.root / REAL / SUMMARY_FILE).write_bytes(newer)
    draft = store.root / DRAFT.with_name("20270101-000000-00000000")
    draft.mkdir(parents=True)
    (draft / LOG_FILE).write_bytes(packed(Record.SUMMARY, newer))
    before = files_in(store.root / REAL) | files_in(draft)
    for deed in (
        store.delete,
        lambda name: store.star(name, True),
        lambda name: read_episode(store.root / name),
    ):
        with pytest.raises(NewerFormatError):
            deed(REAL)
    store.prune(0, "9")
    assert [problem.key for problem in store.find().problems] == ["episodes.newer"]
    assert files_in(store.root / REAL) | files_in(draft) == before


@pytest.mark.parametrize("name", [LOG_FILE, SUMMARY_FILE])
def test_a_damaged_episode_says_so_and_can_be_deleted(store, name):
    path = store.root / REAL / name
    path.write_bytes(path.read_bytes().replace(b"person", b"per\xff\xff\xff"))
    with pytest.raises(EpisodeError, match="damaged"):
        read_episode(path.parent)
    store.delete(store.folder_of("0002").name)
    assert ids(store) == [CRASHED, SEEN]


def test_what_is_being_recorded_is_not_taken_for_a_crash(store):
    with closing(EpisodeStore(store.root)) as other, store.drafting("20270101-000000-00000000") as draft:
        shutil.copy(RELEASED / DRAFT / LOG_FILE, draft)
        assert ids(other) == ids(store) == [CRASHED, REAL, SEEN]
    assert ids(store)[0] == draft.name
