import numpy as np
import pytest

from app.cameras.source import CameraError
from app.cameras.video import Player
from tests.app.cameras.hardware import write_video

FRAMES = [np.full((48, 64, 3), (2 * number, 0, 200), np.uint8) for number in range(120)]  # 12 s


def number_at(player, seconds):
    return player.picture(seconds)[0, 0, 0] / 2


def test_it_plays_by_the_clock_and_loops(tmp_path):
    write_video(path := tmp_path / "桌面 50%.avi", FRAMES)
    player = Player(str(path))
    times = (0, 0.5, 0.5, 2.0, 11.0, 13.0, 1203.0)
    assert [number_at(player, each) for each in times] == pytest.approx([0, 5, 5, 20, 110, 10, 30], abs=1.6)


@pytest.mark.parametrize(
    ("spoil", "key"),
    [
        (lambda path: path.unlink(), "no_file"),
        (lambda path: path.write_bytes(b""), "not_video"),
        (lambda path: path.write_bytes(np.random.default_rng(0).bytes(5000)), "not_video"),
        (lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]), "damaged"),
    ],
)
def test_a_bad_file_is_told_and_its_replacement_is_played(tmp_path, spoil, key):
    write_video(path := tmp_path / "desk.avi", FRAMES)
    spoil(path)
    player = Player(str(path))
    with pytest.raises(CameraError) as caught:
        for seconds in range(12):
            player.picture(seconds)
    assert caught.value.reason.key == f"camera.video.{key}"
    write_video(path, FRAMES)
    assert number_at(player, 10) == pytest.approx(100, abs=1.6)
