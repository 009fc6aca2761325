"""A policy as the bytes of a NumPy archive: plain numbers, and no pickle."""

from __future__ import annotations

import io
from itertools import pairwise

import numpy as np

from robot.learning.network import Network
from robot.learning.policy import CHOOSER_WIDTHS, MOVER_WIDTHS, PickPolicy

FORMAT = 1  # covers the networks' sizes and the meaning of observations and chunks


def encode(policy: PickPolicy) -> bytes:
    networks = {"chooser": policy.chooser, "mover": policy.mover}
    arrays = {f"{name}{i}": layer for name, each in networks.items() for i, layer in enumerate(each.layers)}
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, format=FORMAT, **arrays)
    return archive.getvalue()


def decode(content: bytes, version: int) -> PickPolicy:
    """Raises ValueError unless every layer is there, whole and of the right size."""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            if archive["format"].tolist() != FORMAT:
                raise ValueError("another format")
            chooser = _network(archive, "chooser", CHOOSER_WIDTHS)
            return PickPolicy(chooser, _network(archive, "mover", MOVER_WIDTHS), version)
    except Exception as error:  # zipfile and NumPy have a dozen ways to object to damaged bytes
        raise ValueError(f"not the weights of a pick: {error}") from error


def _network(archive: np.lib.npyio.NpzFile, name: str, widths: tuple[int, ...]) -> Network:
    layers = tuple(archive[f"{name}{index}"] for index in range(len(widths) - 1))
    for layer, (inputs, outputs) in zip(layers, pairwise(widths), strict=True):
        if layer.shape != (inputs + 1, outputs) or layer.dtype != np.float32 or not np.isfinite(layer).all():
            raise ValueError(f"a layer of the {name} is unsound")
    return Network(layers)
