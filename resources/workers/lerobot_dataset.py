"""Writes a LeRobotDataset v3.0 with pyarrow and PyAV: `begin`, `add_episode` for each, and `finish`."""

from __future__ import annotations

import json
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

Report = Callable[[object], None]
Fields = dict[str, Any]

DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
VIDEO_PATH = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
EPISODES_PATH = "meta/episodes/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
FILES_IN_A_CHUNK = 1000
TABLE_MEGABYTES, VIDEO_MEGABYTES = 100, 200
# LeRobot finds a picture by its time to 0.1 ms, but in float32, which is too coarse for that in a long video.
VIDEO_SECONDS = 500
EPISODES_IN_MEMORY = 50

_QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
_JOINT_COLUMNS = ("action", "observation.state")
_COUNTERS = ("frame_index", "episode_index", "index", "task_index")
# Without this, pandas would number the rows, and LeRobot would take each row's number for its task.
_TASKS_FOR_PANDAS = {
    "index_columns": ["task"],
    "column_indexes": [],
    "columns": [
        {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": stored, "metadata": None}
        for name, kind, stored in (("task_index", "int64", "int64"), ("task", "unicode", "object"))
    ],
}


class Series:
    """The numbered files of one kind, of which the last is open."""

    def __init__(self, folder: Path, pattern: str) -> None:
        self._folder, self._pattern = folder, pattern
        self.paths: list[Path] = []
        self.file: Any = None

    def place(self, prefix: str) -> dict[str, int]:
        return _place(len(self.paths) - 1, prefix)

    def next_path(self) -> Path:
        self.close()
        self.paths.append(path := self._folder / self._pattern.format(**_place(len(self.paths))))
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def close(self) -> None:
        file, self.file = self.file, None
        if file is not None:
            file.close()


class Tables(Series):
    def write(self, table: Any) -> None:
        if self.file is None:
            self.file = pq.ParquetWriter(self.next_path(), table.schema)
        self.file.write_table(table)

    def close_if_full(self) -> None:
        if self.paths[-1].stat().st_size >= TABLE_MEGABYTES * 1e6:
            self.close()


class Videos(Series):
    """Joins one camera's episodes without encoding them again."""

    def __init__(self, folder: Path, key: str, fps: int) -> None:
        super().__init__(folder, VIDEO_PATH.replace("{video_key}", key))
        self._prefix, self._fps = f"videos/{key}/", fps
        self._frames = self._bytes = 0  # in the open file
        self.levels = np.zeros((3, 256), np.int64)
        self.feature: Fields = {}

    def append(self, part: Path, length: int) -> Fields:
        import av

        self._bytes += part.stat().st_size
        is_full = self._frames + length > VIDEO_SECONDS * self._fps or self._bytes > VIDEO_MEGABYTES * 1e6
        with av.open(part) as source:
            stream = source.streams.video[0]
            if self.file is None or is_full:
                self.file = av.open(self.next_path(), "w")
                self.file.add_stream_from_template(stream)
                self._frames, self._bytes, self.feature = 0, part.stat().st_size, self._described(stream)
            first = self._frames
            for packet in source.demux(stream):
                if packet.size:
                    packet.stream, packet.time_base = self.file.streams[0], Fraction(1, self._fps)
                    packet.pts, packet.dts, packet.duration = self._frames, self._frames, 1
                    self.file.mux(packet)
                    self._frames += 1
        if self._frames - first != length:
            raise ValueError(f"{part.name} has {self._frames - first} pictures for {length} rows")
        part.unlink()
        return self.place(self._prefix) | {
            f"{self._prefix}from_timestamp": first / self._fps,
            f"{self._prefix}to_timestamp": self._frames / self._fps,
        }

    def _described(self, stream: Any) -> Fields:
        video = {"height": stream.height, "width": stream.width, "codec": stream.codec.canonical_name}
        video |= {"pix_fmt": stream.pix_fmt, "fps": self._fps, "channels": 3}
        info = {f"video.{name}": value for name, value in video.items()}
        return {
            "dtype": "video",
            "shape": [stream.height, stream.width, 3],
            "names": ["height", "width", "channels"],
            "info": info | {"has_audio": False, "is_depth_map": False},
        }


class DataSet:
    def __init__(self, folder: Path, fps: int, joints: list[str], cameras: list[str]) -> None:
        self._folder, self._fps, self._joints = folder, fps, joints
        self._data, self._index = Tables(folder, DATA_PATH), Tables(folder, EPISODES_PATH)
        keys = [f"observation.images.{camera}" for camera in cameras]
        self._videos = {key: Videos(folder, key, fps) for key in keys}
        self._tasks: dict[str, int] = {}
        self._unwritten: list[Fields] = []
        self._episodes = self._frames = 0

    def add(self, task: str, rows: Any, parts: list[Fields]) -> None:
        columns = self._columns(task, rows)
        length = len(columns["index"])
        self._data.write(pa.table({name: _arrow(values) for name, values in columns.items()}))
        entry: Fields = {"episode_index": self._episodes, "tasks": [task], "length": length}
        entry |= {"dataset_from_index": self._frames, "dataset_to_index": self._frames + length}
        entry |= self._data.place("data/") | _place(0, "meta/episodes/")
        stats = {name: _stats_of(values) for name, values in columns.items()}
        for (key, videos), part in zip(self._videos.items(), parts, strict=True):
            entry |= videos.append(Path(part["path"]), length)
            videos.levels += part["levels"]
            stats[key] = _stats_of_levels(np.array(part["levels"]), length)
        entry |= {f"stats/{key}/{name}": value for key in stats for name, value in stats[key].items()}
        self._episodes, self._frames = self._episodes + 1, self._frames + length
        self._data.close_if_full()
        if len(self._unwritten) == EPISODES_IN_MEMORY:
            self._write_index()
        self._unwritten.append(entry)

    def finish(self, robot_type: str) -> None:
        self._write_index()
        for series in (self._data, self._index, *self._videos.values()):
            series.close()
        meta = self._folder / "meta"
        tasks = pa.table({"task_index": list(self._tasks.values()), "task": list(self._tasks)})
        tasks = tasks.replace_schema_metadata({"pandas": json.dumps(_TASKS_FOR_PANDAS)})
        pq.write_table(tasks, meta / "tasks.parquet")
        stats = {name: _stats_of(self._column(name)) for name in (*_JOINT_COLUMNS, "timestamp", *_COUNTERS)}
        stats |= {key: _stats_of_levels(each.levels, self._frames) for key, each in self._videos.items()}
        (meta / "stats.json").write_text(json.dumps(stats, indent=4))
        (meta / "info.json").write_text(json.dumps(self._info(robot_type), indent=4))

    def _columns(self, task: str, rows: Any) -> Fields:
        action, state = rows.reshape(2, -1, len(self._joints))
        frames = np.arange(len(action), dtype=np.int64)
        return {
            "action": action,
            "observation.state": state,
            "timestamp": (frames / self._fps).astype(np.float32),
            "frame_index": frames,
            "episode_index": np.full_like(frames, self._episodes),
            "index": self._frames + frames,
            "task_index": np.full_like(frames, self._tasks.setdefault(task, len(self._tasks))),
        }

    def _write_index(self) -> None:
        self._index.write(pa.Table.from_pylist(self._unwritten))
        self._unwritten.clear()

    def _column(self, name: str) -> Any:
        """Of the whole data set, read back so that its quantiles are exact: 24 bytes a frame at most."""
        pieces = []
        for path in self._data.paths:
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches(columns=[name], use_threads=False):
                    pieces.append((batch[0].flatten() if name in _JOINT_COLUMNS else batch[0]).to_numpy())
        return np.concatenate(pieces).reshape(self._frames, -1)

    def _info(self, robot_type: str) -> Fields:
        joints = {"dtype": "float32", "shape": [len(self._joints)], "names": self._joints}
        scalars = {"timestamp": "float32"} | dict.fromkeys(_COUNTERS, "int64")
        return {
            "codebase_version": "v3.0",
            "robot_type": robot_type,
            "total_episodes": self._episodes,
            "total_frames": self._frames,
            "total_tasks": len(self._tasks),
            "chunks_size": FILES_IN_A_CHUNK,
            "data_files_size_in_mb": TABLE_MEGABYTES,
            "video_files_size_in_mb": VIDEO_MEGABYTES,
            "fps": self._fps,
            "splits": {"train": f"0:{self._episodes}"},
            "data_path": DATA_PATH,
            "video_path": VIDEO_PATH if self._videos else None,
            "features": {
                **dict.fromkeys(_JOINT_COLUMNS, joints),
                **{key: videos.feature for key, videos in self._videos.items()},
                **{name: {"dtype": kind, "shape": [1], "names": None} for name, kind in scalars.items()},
            },
        }


def _place(number: int, prefix: str = "") -> dict[str, int]:
    chunk, file = divmod(number, FILES_IN_A_CHUNK)
    return {f"{prefix}chunk_index": chunk, f"{prefix}file_index": file}


def _arrow(values: Any) -> Any:
    if values.ndim == 1:
        return pa.array(values)
    return pa.FixedSizeListArray.from_arrays(pa.array(values.ravel()), values.shape[1])


def _stats_of(values: Any) -> Fields:
    rows = values.reshape(len(values), -1)
    stats = {"min": rows.min(0), "max": rows.max(0), "mean": rows.mean(0, float), "std": rows.std(0, float)}
    stats |= zip(_QUANTILES, np.quantile(rows, list(_QUANTILES.values()), axis=0), strict=True)
    return {name: value.tolist() for name, value in stats.items()} | {"count": [len(rows)]}


def _stats_of_levels(levels: Any, frames: int) -> Fields:
    """From each colour's histogram, on a scale from 0 to 1."""
    values, shares = np.linspace(0, 1, levels.shape[1]), levels / levels.sum(1, keepdims=True)
    mean = shares @ values
    stats = {"min": values[(levels > 0).argmax(1)], "max": (values * (levels > 0)).max(1), "mean": mean}
    stats["std"] = np.sqrt((shares * (values - mean[:, None]) ** 2).sum(1))
    stats |= {name: values[(shares.cumsum(1) >= share).argmax(1)] for name, share in _QUANTILES.items()}
    return {name: value.reshape(3, 1, 1).tolist() for name, value in stats.items()} | {"count": [frames]}


_open: list[DataSet] = []


def begin(
    payload: bytes, report: Report, folder: str, fps: int, joints: list[str], cameras: list[str]
) -> None:
    _open[:] = [DataSet(Path(folder), fps, joints, cameras)]


def add_episode(payload: bytes, report: Report, task: str, parts: list[Fields]) -> None:
    """The payload is the actions and then the states, in float32.

    For each camera, a part has the `path` of a video, which is used up, and the histogram of its `levels`.
    """
    _open[0].add(task, np.frombuffer(payload, np.float32), parts)


def finish(payload: bytes, report: Report, robot_type: str) -> None:
    _open.pop().finish(robot_type)
