"""What LeRobot itself makes of a data set's first frame: `lerobot_actor.py CHECKPOINT DATA_SET OUT.npz`.

It runs in LeRobot's environment, and goes LeRobot's own way: the data set's tensors, and `select_action`.
"""

import sys

import numpy as np
import torch
from lerobot.configs.policies import PreTrainedConfig
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from lerobot.policies.factory import get_policy_class, make_pre_post_processors

checkpoint, folder, out = sys.argv[1:]
config = PreTrainedConfig.from_pretrained(checkpoint)
policy = get_policy_class(config.type).from_pretrained(checkpoint)
before, after = make_pre_post_processors(config, pretrained_path=checkpoint)
frame = LeRobotDataset("deskhand/set", root=folder)[0]
seen = {key: frame[key] for key in config.input_features}
with torch.inference_mode():
    actions = [after(policy.select_action(before(dict(seen)))) for _ in range(config.n_action_steps)]
np.savez(out, actions=torch.cat(actions).numpy(), **{key: value.numpy() for key, value in seen.items()})
