"""Small episodes to export, written by the real writer, and a reader of what comes of them."""

import io
import json
import os
from datetime import UTC, datetime

import numpy as np
from PIL import Image

from robot.arm.samples import Sample, measurements_of
from robot.arm.so101 import HOME, So101
from robot.episodes.episode import RATE, Outcome, Picture, ServoRange, Span, Summary
from robot.episodes.writer import EpisodeWriter
from robot.world.desk import Desk
from tests.desks import cube

PAN_SPEED = 0.5  # rad/s
LEAD = 0.1  # rad, by which the pan's target is ahead of it
SERVOS = tuple(ServoRange(id_, 0, 0, 1024, 3072) for id_ in range(1, 7))


def record(root, sentence="wave", ticks=11, outcome=Outcome.DONE, skills=(), pictures=None, **summary):
    """The arm pans evenly. It is a real one if `pictures` is given: ticks and JPEGs by camera."""
    root.mkdir(parents=True, exist_ok=True)
    folder = root / f"20260101-000000-{len(os.listdir(root)):08x}"  # noqa: PTH208
    folder.mkdir()
    usual = {"joint_names": So101.joint_names, "calibration": None if pictures is None else SERVOS}
    first = Summary(
        id=folder.name,
        sentence=sentence,
        origin="chat",
        started_at=datetime(2026, 1, 1, tzinfo=UTC),
        is_simulated=pictures is None,
        **usual | summary,
    )
    writer, things = EpisodeWriter(folder, first), (cube("red", 0.2, 0.1),)
    for pan in np.arange(ticks) * PAN_SPEED / RATE:
        measured = measurements_of(Desk(things, (pan, *HOME[1:])))
        writer.add_samples([Sample(measured, things, None, (pan + LEAD, *HOME[1:]))])
    for label, start, end, went_well in skills:
        writer.add_span(Span(label.split()[0], label, start, end, went_well=went_well))
    for camera, shots in (pictures or {}).items():
        for tick, content in shots.items():
            writer.add_picture(camera, Picture(tick, content))
    writer.finish(outcome, "")
    return folder


def jpeg(color, size=(64, 48)):
    content = io.BytesIO()
    Image.new("RGB", size, color).save(content, "JPEG", quality=95)
    return content.getvalue()


def tear(folder):
    log = folder / "ticks.log"
    log.write_bytes(log.read_bytes()[:-9])


def meta(data_set, name):
    return json.loads((data_set / "meta" / f"{name}.json").read_bytes())


def table(folder):
    import pyarrow.parquet as pq

    return [row for path in sorted(folder.rglob("*.parquet")) for row in pq.read_table(path).to_pylist()]


def video(path):
    """Each picture's time, and the pictures."""
    import av

    with av.open(path) as file:
        frames = list(file.decode(video=0))
    return [frame.time for frame in frames], np.array([frame.to_ndarray(format="rgb24") for frame in frames])


def everything_in(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
