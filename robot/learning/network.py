"""A small fully connected network, and its training by Adam."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from robot.world.things import Array

Matrix = NDArray[np.float32]

_BATCH = 128
_RATE = 0.003
_DECAYS = (0.9, 0.99)  # of Adam's two averages


@dataclass(frozen=True, eq=False)
class Network:
    """Rectified between layers. The last row of each layer is its bias."""

    layers: tuple[Matrix, ...]

    @classmethod
    def untrained(cls, widths: Sequence[int], rng: np.random.Generator) -> Network:
        return cls(
            tuple(
                rng.normal(0, 1 / math.sqrt(inputs), (inputs + 1, outputs)).astype(np.float32)
                for inputs, outputs in pairwise(widths)
            )
        )

    def __call__(self, inputs: Array) -> Array:
        return self._activations(inputs.astype(np.float32))[-1].astype(np.float64)

    def _activations(self, inputs: Matrix) -> list[Matrix]:
        activations = [inputs]
        for layer in self.layers:
            sums = activations[-1] @ layer[:-1] + layer[-1]
            activations.append(sums if layer is self.layers[-1] else np.maximum(sums, 0))
        return activations

    def gradients(self, inputs: Matrix, wanted: Matrix, tolerance: float) -> list[Matrix]:
        """Of the Huber loss: the mean square of errors within `tolerance`, and only linear beyond."""
        *activations, outputs = self._activations(inputs)
        errors = np.clip(outputs - wanted, -tolerance, tolerance) / len(inputs)
        gradients = []
        for layer, below in zip(reversed(self.layers), reversed(activations), strict=True):
            gradients.append(np.vstack([below.T @ errors, errors.sum(axis=0)]))
            errors = (errors @ layer[:-1].T) * (below > 0)
        return gradients[::-1]

    def fitted(
        self, inputs: Array, wanted: Array, steps: int, tolerance: float, rng: np.random.Generator
    ) -> Network:
        """A copy that has been trained further."""
        rows, labels = inputs.astype(np.float32), wanted.astype(np.float32)
        network = Network(tuple(layer.copy() for layer in self.layers))
        means = [np.zeros_like(layer) for layer in self.layers]
        squares = [np.zeros_like(layer) for layer in self.layers]
        first, second = _DECAYS
        for step in range(1, steps + 1):
            batch = rng.integers(len(rows), size=_BATCH)
            rate = _RATE * (1 + math.cos(math.pi * step / steps)) / 2
            rate *= math.sqrt(1 - second**step) / (1 - first**step)
            gradients = network.gradients(rows[batch], labels[batch], tolerance)
            for layer, gradient, mean, square in zip(network.layers, gradients, means, squares, strict=True):
                # The averages of a unit that never fires would decay into subnormals, which are very slow.
                gradient += 1e-12
                mean += (1 - first) * (gradient - mean)
                square += (1 - second) * (gradient * gradient - square)
                layer -= rate * mean / (np.sqrt(square) + 1e-8)
        return network
