"""Saves a small SmolVLA with random weights and the inputs of the published base: `... FOLDER`.

It runs in LeRobot's environment, and downloads the tokenizer and configuration of SmolVLM2, but no weights.
"""

import sys

from lerobot.configs.types import FeatureType, PolicyFeature
from lerobot.policies.factory import make_pre_post_processors
from lerobot.policies.smolvla.configuration_smolvla import SmolVLAConfig
from lerobot.policies.smolvla.modeling_smolvla import SmolVLAPolicy

picture = PolicyFeature(FeatureType.VISUAL, (3, 256, 256))
config = SmolVLAConfig(
    input_features={
        "observation.state": PolicyFeature(FeatureType.STATE, (6,)),
        **{f"observation.images.camera{number}": picture for number in (1, 2, 3)},
    },
    output_features={"action": PolicyFeature(FeatureType.ACTION, (6,))},
    num_vlm_layers=2,
    resize_imgs_with_padding=(128, 128),
    device="cpu",
    push_to_hub=False,
)
for part in (SmolVLAPolicy(config), *make_pre_post_processors(config)):
    part.save_pretrained(sys.argv[1])
