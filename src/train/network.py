"""Trains the network that src/learn/network.cpp runs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# From the outputs for some rows of the features: the loss, and its slope for each output.
Loss = Callable[[Array, Array], tuple[float, Array]]

HEADING = "# Made by launch/train.\n"
ONE = 4096
FULL = 32
STEPS = 150


class Network:
    """The outputs read both a hidden layer of rectifiers and the features themselves."""

    def __init__(self, features: Array, hidden: int, outputs: int) -> None:
        self.means = features.mean(0)
        # A rare flag must not count for much only because it is rare.
        self.scales = np.maximum(features.std(0), 6)
        self.inputs = ((features - self.means) / self.scales).astype(np.float32)
        random = np.random.default_rng(0)
        width = features.shape[1]
        self.start = [
            random.normal(0, 0.5 / math.sqrt(width), (width, hidden)),
            random.normal(0, 0.1, (hidden, outputs)),
            np.zeros((width, outputs)),
            np.zeros(hidden),
            np.zeros(outputs),
        ]
        self.parts = self.start

    def run(self, inputs: Array) -> tuple[Array, Array]:
        first, second, direct, first_bias, bias = self.parts
        hidden = np.maximum(inputs @ first + first_bias, 0)
        return hidden, hidden @ second + inputs @ direct + bias

    def descend(self, loss: Loss, rows: Array, penalty: float) -> None:
        """By Adam, on all the rows at once, with a penalty on the squared weights."""
        inputs = self.inputs[rows]
        self.parts = [part.astype(np.float32) for part in self.start]
        means = [np.zeros_like(part) for part in self.parts]
        squares = [np.zeros_like(part) for part in self.parts]
        for step in range(1, STEPS + 1):
            hidden, outputs = self.run(inputs)
            outer = loss(outputs, rows)[1].astype(np.float32)
            inner = (outer @ self.parts[1].T) * (hidden > 0)
            slopes = [inputs.T @ inner, hidden.T @ outer, inputs.T @ outer]
            slopes = [
                slope + penalty * part for slope, part in zip(slopes, self.parts[:3], strict=True)
            ]
            slopes += [inner.sum(0), outer.sum(0)]
            rate = 0.03 * (1 - step / STEPS) + 0.001
            for part, slope, mean, square in zip(self.parts, slopes, means, squares, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.02 * (slope * slope - square)
                spread = np.sqrt(square / (1 - 0.98**step)) + 1e-8
                part -= rate * mean / (1 - 0.9**step) / spread

    def fit(self, name: str, loss: Loss, is_held_out: Array, penalty: float) -> None:
        """Prints the loss on tasks that a first fit did not see, and then fits them all."""
        rows = np.flatnonzero(is_held_out)
        self.descend(loss, np.flatnonzero(~is_held_out), penalty)
        outputs = self.run(self.inputs[rows])[1]
        before, after = loss(0 * outputs, rows)[0], loss(outputs, rows)[0]
        print(f"{name}: {len(self.inputs)} examples; held-out loss {after:.1f}, from {before:.1f}")
        self.descend(loss, np.arange(len(self.inputs)), penalty)

    def text(self, names: list[str], offsets: Array, unused_features: int = 0) -> str:
        """The outputs are in bits, with the offsets added. The last few features are left at 0."""
        first, second, direct, first_bias, bias = self.parts

        def unscaled(weights: Array, biases: Array) -> Array:
            weights = weights / self.scales[:, None]
            kept = weights[: len(weights) - unused_features]
            return np.vstack([biases - self.means @ weights, kept])

        outputs = np.vstack([unscaled(direct, bias + offsets), second / FULL]) / math.log(2)
        units = [("-", unit) for unit in unscaled(first, first_bias).T]
        units += zip(names, outputs.T, strict=True)
        lines = (" ".join([name, *(str(round(ONE * w)) for w in unit)]) for name, unit in units)
        return HEADING + "\n".join(lines) + "\n"
