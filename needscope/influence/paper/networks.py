"""ARC-I, MatchPyramid and the network that combines their relevance vectors with question and action."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from needscope.learning.early_stopping import BATCH_ROWS, fit_until_no_gain

FILTERS, WIDTH, DENSE, DROPOUT = 32, 3, 32, 0.25
# MatchPyramid pools a matrix of any size to this grid.
GRID = (4, 4)

# Two texts, each a row of embeddings per token.
Pair = tuple[Tensor, Tensor]


class Classifier(nn.Module):
    """A yes-or-no network whose last hidden layer is its `vectors`."""

    # The epochs without a gain after which training stops.
    patience = 3

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(inputs, DENSE), nn.ReLU())
        self.output = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(DENSE, 2))

    def features(self, rows: Sequence[Any]) -> Tensor:
        raise NotImplementedError

    def vectors(self, rows: Sequence[Any]) -> Tensor:
        return self.hidden(self.features(rows))

    def forward(self, rows: Sequence[Any]) -> Tensor:
        return self.output(self.vectors(rows))

    @torch.no_grad()
    def predict(self, rows: Sequence[Any]) -> tuple[Tensor, np.ndarray]:
        """Each row's vector, and its probability of yes."""
        self.eval()
        vectors = torch.cat([self.vectors(rows[at : at + BATCH_ROWS]) for at in range(0, len(rows), BATCH_ROWS)])
        return vectors, self.output(vectors).softmax(dim=1)[:, 1].double().numpy()


class ArcI(Classifier):
    """Each text is convolved and pooled on its own, and only then do the two meet."""

    def __init__(self, dimensions: int) -> None:
        super().__init__(2 * FILTERS)
        self.sides = nn.ModuleList(nn.Conv1d(dimensions, FILTERS, WIDTH, padding="same") for _ in range(2))

    def features(self, rows: Sequence[Pair]) -> Tensor:
        pooled = []
        for convolution, texts in zip(self.sides, zip(*rows, strict=True), strict=True):
            # One long sequence, with a blank token between texts, spares the padding.
            blank = torch.zeros_like(texts[0][:1])
            maps = convolution(torch.cat([part for text in texts for part in (text, blank)]).T).relu()
            parts = maps.split([len(text) + 1 for text in texts], dim=1)
            pooled.append(torch.stack([part[:, :-1].amax(dim=1) for part in parts]))
        return torch.cat(pooled, dim=1)


class MatchPyramid(Classifier):
    """The dot products of all pairs of tokens are convolved as an image."""

    def __init__(self, dimensions: int) -> None:
        super().__init__(FILTERS * GRID[0] * GRID[1])
        self.convolution = nn.Conv2d(1, FILTERS, WIDTH, padding="same")

    def features(self, rows: Sequence[Pair]) -> Tensor:
        images = ((left @ right.T)[None] for left, right in rows)
        return torch.stack([functional.adaptive_max_pool2d(self.convolution(x), GRID).relu().flatten() for x in images])


class Combiner(Classifier):
    """Figure 4. A row holds the two relevance vectors, then the question and action probabilities."""

    patience = 15  # Its loss starts on a plateau, and an epoch costs next to nothing.

    def __init__(self, operator: Literal["cat", "dot"]) -> None:
        super().__init__(4 * DENSE)
        self.operator = operator
        self.summaries = nn.ModuleList(nn.Linear(DENSE + (operator == "cat"), DENSE) for _ in range(4))

    def features(self, rows: Sequence[Tensor]) -> Tensor:
        reply, response, question, action = torch.stack(list(rows)).split([DENSE, DENSE, 1, 1], dim=1)
        joined = [
            vector * reaction if self.operator == "dot" else torch.cat([vector, reaction], dim=1)
            for vector in (reply, response)
            for reaction in (question, action)
        ]
        return torch.cat([layer(part).relu() for layer, part in zip(self.summaries, joined, strict=True)], dim=1)


def fitted(make: Callable[[], Classifier], rows: Sequence[Any], y: np.ndarray, seed: int) -> Classifier:
    """Minimises the cross-entropy of Equation 3."""
    targets = torch.from_numpy(y.astype(np.int64))

    def loss(network: Classifier, batch: np.ndarray) -> Tensor:
        return functional.cross_entropy(network([rows[row] for row in batch]), targets[batch])

    return fit_until_no_gain(make, loss, len(rows), make().patience, seed)
