import sys
import time

import pytest

import resources
from app.cameras.devices import Devices
from app.cameras.remote import HungError
from app.cameras.source import CameraError
from app.cameras.webcam import Webcam, WebcamSource
from app.core.wording import Wording
from robot.phrase import Language
from tests.app.cameras.hardware import Capture, Computer
from tests.app.core.harness import in_a_loop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sysfs")


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


@pytest.fixture
def opened():
    return []


@pytest.fixture
def webcam(computer, opened):
    """Plugged in alone at port 2, with a red of 100."""

    def opener(device):
        opened.append(Capture(device))
        return opened[-1]

    computer.plug(0, port=2, shade=100)
    webcam = Webcam(computer.identities[0], computer.devices, opener)
    yield webcam
    webcam.close()


def red(webcam, taken=()):
    return webcam.picture(taken)[0, 0, 0]


def complaint(webcam, taken=()):
    with pytest.raises(CameraError) as caught:
        webcam.picture(taken)
    return Wording(Language.ENGLISH).say(caught.value.reason)


def test_twins_keep_their_identities_when_their_numbers_change_places(computer, tmp_path):
    computer.plug(0, port=2, shade=1)
    computer.plug(2, port=3, shade=2)
    before = {device.identity: device.address[-1] for device in computer.devices.plugged_in()}
    assert before == {
        "webcam:USB Camera|SN0001|pci-0000:00:14.0-usb-0:2:1.0": "0",
        "webcam:USB Camera|SN0001|pci-0000:00:14.0-usb-0:3:1.0": "2",
    }
    for number in (0, 2):
        computer.unplug(number)
    computer.plug(0, port=3, shade=2)
    computer.plug(2, port=2, shade=1)
    after = {device.identity: device.address[-1] for device in computer.devices.plugged_in()}
    assert after == dict(zip(before, "20", strict=True))
    assert Devices(tmp_path / "no video here").plugged_in() == []


def test_a_picture_is_the_newest_frame(webcam, opened):
    assert not opened
    webcam.picture(())
    (capture,) = opened
    later = capture.count + 20
    while capture.count < later:
        time.sleep(0.005)
    _, low, high = webcam.picture(())[0, 0].tolist()
    assert 256 * high + low >= later


def test_unplugging_is_told_and_the_camera_is_found_at_another_number_and_port(computer, webcam, opened):
    assert red(webcam) == 100
    computer.unplug(0)
    computer.plug(4, port=7, shade=7, name="Other make")
    while not opened[0].is_released:
        time.sleep(0.005)
    assert complaint(webcam).startswith("The webcam “USB Camera” is not connected")
    computer.plug(0, port=1, shade=8, serial="another")
    assert "not connected" in complaint(webcam)
    computer.plug(2, port=5, shade=100)
    assert red(webcam) == 100


@pytest.mark.parametrize("is_wrist_camera", [False, True])
def test_a_twin_never_stands_in(computer, webcam, is_wrist_camera):
    computer.plug(2, port=3, shade=200)
    taken = computer.identities[1:] if is_wrist_camera else ()
    if not is_wrist_camera:
        assert red(webcam) == 100
        webcam.close()
    computer.unplug(0)
    assert "not connected" in complaint(webcam, taken)


@pytest.mark.parametrize(("way", "words"), [("busy", "other program"), ("frozen", "very same picture")])
def test_a_camera_that_gives_nothing_live_is_told_and_recovers(computer, webcam, way, words):
    computer.behave(0, way)
    assert words in complaint(webcam)
    assert words in complaint(webcam)
    computer.behave(0, "live", 100)
    assert red(webcam) == 100


def test_a_denied_camera_is_told_apart_from_a_busy_one(webcam, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # the tests may run as root
    assert "group “video”" in complaint(webcam)


def test_a_hung_driver_is_given_up(computer, webcam, opened, monkeypatch):
    monkeypatch.setattr("app.cameras.webcam.STALL_SECONDS", 0.05)
    computer.behave(0, "hang")
    with pytest.raises(HungError):
        webcam.picture(())
    opened[0].unstuck.set()


@in_a_loop
async def test_a_crashing_driver_costs_only_its_process(computer, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(resources.ROOT.parent))
    computer.plug(0, port=2, shade=100)
    source = WebcamSource(computer.identities[0], computer.devices, tuple, Capture)
    computer.behave(0, "crash")
    with pytest.raises(CameraError, match="exit status 11"):
        await source.picture()
    computer.behave(0, "live", 100)
    assert (await source.picture())[0, 0, 0] == 100
    source.close()
