"""Takes the place of resources/workers/lerobot_policy.py, behind the real host and pipes. It needs no torch.

Its checkpoint's config.json holds the facts to tell and how to behave; `tests.checkpoints` writes that.
"""

import json
import os
import struct
import time
from pathlib import Path

loaded = {"answers": 0}


def load(payload, report, checkpoint):
    folder = Path(checkpoint)
    loaded.update(json.loads((folder / "config.json").read_text()), folder=folder)
    note(pid=os.getpid(), offline=os.environ.get("HF_HUB_OFFLINE"))
    misbehave("load")
    return loaded["facts"]


def predict(payload, report, state, pictures, task):
    """Heads in a straight line for its goal, where None leaves a joint as it was at first."""
    loaded["answers"] += 1
    note(state=state, pictures=pictures, task=task, pixels=len(payload), shades=len(set(payload)))
    trick = misbehave(str(loaded["answers"]))
    first = loaded.setdefault("first", state)
    goal = [old if new is None else new for old, new in zip(first, loaded["goal"], strict=True)]
    rows, pace = [], loaded["pace"]
    for _ in range(loaded["actions"]):
        state = [now + max(-pace, min(pace, end - now)) for now, end in zip(state, goal, strict=True)]
        rows.append(state)
    if trick == "nan":
        rows[-1] = [float("nan")] * 6
    if trick == "jump":
        rows[-1] = [rows[-1][0] + 90, *rows[-1][1:]]
    if trick == "narrow":
        rows = [row[:5] for row in rows]
    values = [value for row in rows for value in row]
    return {"shape": [len(rows), len(rows[0])]}, struct.pack(f"<{len(values)}f", *values)


def note(**heard):
    with (loaded["folder"] / "heard.jsonl").open("a") as file:
        print(json.dumps(heard), file=file)


def misbehave(moment):
    trick = loaded["tricks"].get(moment)
    if trick == "die":
        os._exit(3)
    if trick == "raise":
        raise RuntimeError("CUDA out of memory.")
    if trick == "import":
        import no_such_lerobot  # noqa: F401
    while trick == "stall" and not (loaded["folder"] / "go_on").exists():
        time.sleep(0.005)
    print("Libraries print as they please.")
    return trick
