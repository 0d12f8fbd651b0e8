"""The two-layer, multilevel network of TextGCN and its training loop."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from needscope.learning.graph_convolution import BLOCK_COLUMNS, SymmetricGCNConv


def csr_tensor(matrix: sparse.csr_array, device: torch.device | str = "cpu") -> Tensor:
    rows, columns, values = (torch.from_numpy(part) for part in (matrix.indptr, matrix.indices, matrix.data))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        return torch.sparse_csr_tensor(rows, columns, values, matrix.shape, check_invariants=False).to(device)


@dataclass(frozen=True)
class Level:
    """One level's targets. Its first rows are the documents' nodes; a weight of 0 leaves a row out."""

    targets: np.ndarray
    training_weight: np.ndarray
    validation_weight: np.ndarray
    parent: int | None
    multi_label: bool


class MultilevelGCN(torch.nn.Module):
    """One hidden layer, and an output layer per level that also reads its parent level's probabilities."""

    def __init__(self, nodes: int, width: int, levels: Sequence[Level], dropout: float, seed: int) -> None:
        super().__init__()
        generator = torch.Generator().manual_seed(seed)
        self.random = np.random.default_rng(seed)
        self.dropout = dropout
        self.levels = levels
        self.sizes = [level.targets.shape[1] for level in levels]
        # The hidden layer is kept in blocks of columns, each small enough to stay in the cache.
        self.widths = [min(BLOCK_COLUMNS, width - start) for start in range(0, width, BLOCK_COLUMNS)]
        self.hidden = torch.nn.ModuleList(SymmetricGCNConv(nodes, block, generator) for block in self.widths)
        self.output = SymmetricGCNConv(width, sum(self.sizes), generator)
        self.from_parent = torch.nn.ModuleDict(
            {
                str(number): SymmetricGCNConv(self.sizes[level.parent], self.sizes[number], generator)
                for number, level in enumerate(levels)
                if level.parent is not None
            }
        )

    def messages(self, adjacency: Tensor) -> tuple[Tensor, Tensor]:
        """What each node sends in the second layer: with dropout to learn from, and without to validate.

        Dropout follows the first layer, so the two share its sparse product.
        """
        dropped, whole = [], []
        for convolution, weight in zip(self.hidden, self.output.weight.split(self.widths), strict=True):
            summed = convolution(None, adjacency)
            hidden = summed.detach().relu()
            whole.append(hidden @ weight.detach())
            # One 0/1 gate does the work of ReLU and dropout, in both directions.
            gate = hidden.sign_().mul_(self._kept(hidden))
            dropped.append(summed.mul_(gate) @ weight)
        return sum(dropped[1:], dropped[0]) / (1 - self.dropout), sum(whole[1:], whole[0])

    def logits(self, messages: Tensor, adjacency: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Each level's logits and probabilities, for every node."""
        logits = list(self.output.propagate(adjacency, x=messages).split(self.sizes, dim=1))
        probabilities: list[Tensor] = []
        for number, level in enumerate(self.levels):
            if level.parent is not None:
                # A [H, P] W is A H W' + A P W'', so splicing P onto the input adds one narrow product.
                spliced = self.from_parent[str(number)](probabilities[level.parent], adjacency)
                logits[number] = logits[number] + spliced
            own = logits[number].detach()
            probabilities.append(own.sigmoid() if level.multi_label else own.softmax(dim=1))
        return logits, probabilities

    def _kept(self, like: Tensor) -> Tensor:
        """A dropout mask from one random byte a cell; torch's own costs more than the convolution."""
        noise = self.random.bit_generator.random_raw(like.numel() // 8 + 1).view(np.uint8)[: like.numel()]
        kept = (noise >= round(self.dropout * 256)).astype(np.float32)
        return torch.from_numpy(kept).view_as(like).to(like.device)


class Trainer:
    """Full-batch training of a `MultilevelGCN`, on a GPU when there is one."""

    def __init__(
        self,
        adjacency: sparse.csr_array,
        levels: Sequence[Level],
        width: int,
        dropout: float,
        learning_rate: float,
        seed: int,
    ) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        nodes = adjacency.shape[0]
        # Threads take equal runs of rows, and frequent words' rows are long: deal the nodes out like cards.
        order = np.argsort(np.arange(nodes) % 16, kind="stable")
        self.place = self._tensor(np.argsort(order))
        self.adjacency = csr_tensor(adjacency[order][:, order].sorted_indices(), self.device)
        self.levels = levels
        self.network = MultilevelGCN(nodes, width, levels, dropout, seed).to(self.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), lr=learning_rate, fused=True)

    def epoch(self, on_validated: Callable[[float], None]) -> None:
        """Report the validation loss of the weights as they stand, then take one step."""
        dropped, whole = self.network.messages(self.adjacency)
        with torch.no_grad():
            on_validated(float(self._loss(whole, [level.validation_weight for level in self.levels])))
        self._loss(dropped, [level.training_weight for level in self.levels]).backward()
        self.optimizer.step()
        self.optimizer.zero_grad()

    def fit(self, max_epochs: int, patience: int, tolerance: float, progress: Callable[[int], None]) -> int:
        """Stop once the validation loss has not fallen for `patience` epochs; keep the best weights."""
        parameters = [parameter.detach() for parameter in self.network.parameters()]
        best = [parameter.clone() for parameter in parameters]
        losses: list[float] = []

        def keep_if_best(loss: float) -> None:
            if loss <= min(losses, default=loss):
                for saved, parameter in zip(best, parameters, strict=True):
                    saved.copy_(parameter)
            losses.append(loss)

        while len(losses) < max_epochs:
            self.epoch(keep_if_best)
            progress(len(losses))
            if len(losses) > patience and min(losses[-patience:]) > min(losses[:-patience]) * (1 - tolerance):
                break
        for saved, parameter in zip(best, parameters, strict=True):
            parameter.copy_(saved)
        return len(losses)

    @torch.no_grad()
    def word_weights(self, first_word: int) -> dict[str, np.ndarray]:
        """What it takes to score a document from its edges alone; `TextGCN.predict_proba` reads these."""
        network, words = self.network, self.place[first_word:]
        _, messages = network.messages(self.adjacency)
        _, probabilities = network.logits(messages, self.adjacency)
        sent = list(messages[words].split(network.sizes, dim=1))
        weights = {
            "embeddings": torch.cat([block.get_parameter("weight")[words] for block in network.hidden], dim=1),
            "output": network.output.weight,
        }
        for number, level in enumerate(self.levels):
            if level.parent is not None:
                weights[f"from_parent_{number}"] = weight = network.from_parent.get_parameter(f"{number}.weight")
                sent[number] = sent[number] + probabilities[level.parent][words] @ weight
        weights["messages"] = torch.cat(sent, dim=1)
        return {name: weight.detach().cpu().numpy() for name, weight in weights.items()}

    def _loss(self, messages: Tensor, weights: Sequence[np.ndarray]) -> Tensor:
        all_logits, _ = self.network.logits(messages, self.adjacency)
        total = torch.zeros((), device=self.device)
        for level, logits, weight in zip(self.levels, all_logits, weights, strict=True):
            logits, targets = logits.index_select(0, self.place[: len(weight)]), self._tensor(level.targets)
            if level.multi_label:
                loss = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(dim=1)
            else:
                loss = functional.cross_entropy(logits, targets, reduction="none")
            total = total + loss @ self._tensor(weight / max(weight.sum(), 1e-9)).float()
        return total

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
