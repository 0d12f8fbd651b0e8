"""What a paper's methods get to learn from, and what they answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from needscope.learning.posts import Posts
from needscope.learning.tasks import LearningTask

LabelSet = tuple[str, ...]


@dataclass(frozen=True)
class Split:
    """`tasks` runs from a root down to the compared task. `labels` has, for each of them, every post's labels."""

    tasks: list[LearningTask]
    posts: Posts
    labels: list[list[LabelSet]]
    training: np.ndarray
    held_out: np.ndarray
    seed: int


@dataclass(frozen=True)
class Answer:
    """The held-out posts' labels on the last levels: on every level, or on the compared task's alone."""

    method: str
    levels: Sequence[Sequence[LabelSet]]
    # A column per label of the compared task.
    probabilities: np.ndarray | None = None


class Classes:
    """Numbers the training posts' values, so that a method for one label a post can learn sets and paths of labels."""

    def __init__(self, values: Sequence[object], training: np.ndarray) -> None:
        numbers: dict[object, int] = {}
        self.y = np.array([numbers.setdefault(values[row], len(numbers)) for row in training])
        self.values = list(numbers)

    def decode(self, y: np.ndarray) -> list:
        return [self.values[number] for number in y]
