"""The log-loss of a one-predictor logistic regression, and two ways down it."""

from dataclasses import dataclass

import numpy as np

from classlib.explore.scatter import Sample
from classlib.inputs import Floats


@dataclass(frozen=True)
class LossSurface:
    """Log-loss over the intercept and coefficient of the standardised predictor."""

    design: Floats
    ones: Floats
    mean: float
    spread: float
    separated: bool

    @classmethod
    def of(cls, sample: Sample) -> "LossSurface":
        mean, spread = float(sample.x.mean()), float(sample.x.std())
        design = np.column_stack([np.ones(len(sample.x)), (sample.x - mean) / spread])
        return cls(design, sample.ones, mean, spread, sample.separated)

    def mean_loss(self, betas: Floats) -> Floats:
        """The loss at each pair in the last axis of `betas`."""
        return np.logaddexp(0, (1 - 2 * self.ones) * (betas @ self.design.T)).mean(axis=-1)

    def in_original_units(self, betas: Floats) -> tuple[float, float]:
        coefficient = betas[..., 1] / self.spread
        return betas[..., 0] - coefficient * self.mean, coefficient  # type: ignore[return-value]

    def gradient_path(self, rate: float, steps: int) -> Floats:
        path = [np.zeros(2)]
        for _ in range(steps):
            path.append(path[-1] - rate * self._gradient(path[-1]))
        return np.array(path)

    def newton_path(self, steps: int) -> Floats:
        path = [np.zeros(2)]
        for _ in range(steps):
            p = self._probabilities(path[-1])
            curvature = (self.design.T * p * (1 - p)) @ self.design / len(p)
            path.append(path[-1] - np.linalg.solve(curvature, self._gradient(path[-1])))
        return np.array(path)

    def lowest_point(self) -> Floats:
        """The best fit. Separated classes have none, and get a steep curve between them."""
        return self.newton_path(5 if self.separated else 30)[-1]

    def _probabilities(self, betas: Floats) -> Floats:
        return np.exp(-np.logaddexp(0, -self.design @ betas))

    def _gradient(self, betas: Floats) -> Floats:
        return self.design.T @ (self._probabilities(betas) - self.ones) / len(self.ones)
