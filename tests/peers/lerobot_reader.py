"""Runs in LeRobot's own Python: `lerobot_reader.py DATA_SET OUT.npz` saves what its loader gives."""

import sys
from pathlib import Path

import numpy as np
from lerobot.datasets.aggregate import aggregate_datasets
from lerobot.datasets.lerobot_dataset import LeRobotDataset

SAMPLES = 40  # frames, roughly


def read(folder, name, backend="pyav"):
    data_set = LeRobotDataset("deskhand/peer", root=folder, video_backend=backend)
    items = [data_set[index] for index in range(0, len(data_set), len(data_set) // SAMPLES)]
    found = {key: np.array([np.asarray(item[key]) for item in items]) for key in items[0]}
    found |= {f"mean of {key}": stats["mean"] for key, stats in data_set.meta.stats.items()}
    found |= {"names": data_set.features["action"]["names"], "frames": len(data_set), "fps": data_set.fps}
    return {f"{name}/{key}": value for key, value in found.items()}


folder, out = map(Path, sys.argv[1:])
merged = out.with_name("merged")
aggregate_datasets(["deskhand/a", "deskhand/b"], "deskhand/merged", roots=[folder, folder], aggr_root=merged)
np.savez(out, **read(folder, "pyav"), **read(folder, "torchcodec", "torchcodec"), **read(merged, "merged"))
