"""Runs one LeRobot checkpoint in its owner's environment. host.py serves it."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Report = Callable[[object], None]
Span = dict[str, list[float]]

_STATE, _ACTION = "observation.state", "action"
_EXPORT_NOTES = "deskhand.json"
_ENDS = (("min", "max"), ("q01", "q99"), ("mean", "mean"))  # statistics, the most telling first

_loaded = SimpleNamespace()


def load(payload: bytes, report: Report, checkpoint: str) -> dict[str, Any]:
    """Returns what the checkpoint says of itself. Deskhand judges it."""
    import lerobot.policies.factory as factory  # registers the kinds of policy
    from lerobot.configs.policies import PreTrainedConfig

    config = PreTrainedConfig.from_pretrained(checkpoint)  # falls back to a device that there is
    if getattr(config, "pretrained_backbone_weights", None):
        config.pretrained_backbone_weights = None  # ACT would download weights only to overwrite them
    policy = factory.get_policy_class(config.type).from_pretrained(checkpoint, config=config)
    before, after = factory.make_pre_post_processors(
        config,
        pretrained_path=checkpoint,
        preprocessor_overrides={"device_processor": {"device": config.device}},
    )
    vars(_loaded).update(policy=policy, before=before, after=after, device=config.device)

    inputs = {key: list(feature.shape) for key, feature in config.input_features.items()}
    # A fine-tuned SmolVLA keeps its base's camera names, and renames the data set's to them.
    for step in before.steps:
        for outer, inner in getattr(step, "rename_map", {}).items():
            if inner in inputs:
                inputs[outer] = inputs.pop(inner)
    facts = {
        "kind": config.type,
        "inputs": inputs,
        "action_size": config.action_feature.shape[0],
        "observations": config.n_obs_steps,
        "steps": getattr(config, "n_action_steps", None),
        "spans": [span for key in (_STATE, _ACTION) if (span := _span(before, key))],
        "joint_names": [names] if (names := getattr(config, "action_feature_names", None)) else [],
        "is_lenient": config.type == "smolvla",
        "reads_text": any("tokenizer" in type(step).__name__.lower() for step in before.steps),
    }
    return {**facts, **_data_set_facts(Path(checkpoint), _span(before, _ACTION))}


def _span(pipeline: Any, key: str) -> Span | None:
    """The least and the greatest value of each joint in training, from the normalisation statistics."""
    for step in pipeline.steps:
        state = step.state_dict()
        for low, high in _ENDS:
            if f"{key}.{low}" in state and f"{key}.{high}" in state:
                return {"low": state[f"{key}.{low}"].tolist(), "high": state[f"{key}.{high}"].tolist()}
    return None


def _data_set_facts(checkpoint: Path, actions: Span | None) -> dict[str, Any]:
    """A checkpoint records neither rate, units nor joint names. Its data set may, if that is still here."""
    from lerobot.utils.constants import HF_LEROBOT_HOME

    try:
        source = _read(checkpoint / "train_config.json")["dataset"]
        meta = Path(source.get("root") or HF_LEROBOT_HOME / source["repo_id"]) / "meta"
        if actions and not _is_span_of(_read(meta / "stats.json")[_ACTION], actions):
            return {}  # another data set has taken its place
        info = _read(meta / "info.json")
        names = [info["features"][key].get("names") for key in (_STATE, _ACTION)]
        facts = {"fps": info["fps"], "joint_names": [each for each in names if isinstance(each, list)]}
        if (meta / _EXPORT_NOTES).exists():
            facts["units"] = _read(meta / _EXPORT_NOTES)["units"]
    except (OSError, ValueError, LookupError, TypeError):
        return {}
    return facts


def _is_span_of(statistics: dict[str, list[float]], span: Span) -> bool:
    """A checkpoint keeps a copy of its data set's statistics, in single precision."""
    import numpy as np

    ends = [span["low"], span["high"]]
    pairs = ([statistics[low], statistics[high]] for low, high in _ENDS if low in statistics)
    return any(np.allclose(pair, ends, atol=1e-4) for pair in pairs)


def _read(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def predict(
    payload: bytes, report: Report, state: list[float], pictures: dict[str, list[int]], task: str
) -> tuple[dict[str, list[int]], bytes]:
    """`pictures` gives the height and width of each RGB picture in the payload. Returns float32 rows."""
    import numpy as np
    import torch
    from lerobot.policies.utils import prepare_observation_for_inference

    observation: dict[str, Any] = {_STATE: np.array(state, np.float32)}
    offset = 0
    for key, (height, width) in pictures.items():
        pixels = np.frombuffer(payload, np.uint8, height * width * 3, offset)
        observation[key], offset = pixels.reshape(height, width, 3).copy(), offset + pixels.size
    with torch.inference_mode():
        batch = prepare_observation_for_inference(observation, torch.device(_loaded.device), task)
        chunk = _loaded.policy.predict_action_chunk(_loaded.before(batch))
        # The post-processor takes one action at a time.
        actions = torch.cat([_loaded.after(action) for action in chunk.unbind(dim=1)])
    rows = actions.float().cpu().numpy().astype("<f4")
    return {"shape": list(rows.shape)}, rows.tobytes()
