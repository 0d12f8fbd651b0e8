"""A torch-geometric graph convolution for one fixed, symmetric, already normalised graph."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from torch_geometric.nn import MessagePassing

# Rows of this many columns stay in the processor's cache while they are gathered.
BLOCK_COLUMNS = 64


def sparse_product(adjacency: Tensor, x: Tensor) -> Tensor:
    """`adjacency @ x` for a CSR adjacency.

    A row of the product is a weighted sum of rows of x, which is what `embedding_bag` computes, with a
    vectorised CPU kernel that torch's sparse product lacks. On a GPU its sums run in a fixed order.
    """
    parts = [
        embedding_bag(
            adjacency.col_indices(),
            block.contiguous(),
            adjacency.crow_indices(),
            mode="sum",
            per_sample_weights=adjacency.values(),
            include_last_offset=True,
        )
        for block in x.detach().split(x.shape[1] if x.is_cuda else BLOCK_COLUMNS, dim=1)
    ]
    return parts[0] if len(parts) == 1 else torch.cat(parts, dim=1)


class _SymmetricProduct(torch.autograd.Function):
    """The adjacency is its own transpose, so the backward pass is the same product."""

    @staticmethod
    def forward(ctx: Any, adjacency: Tensor, x: Tensor) -> Tensor:
        ctx.adjacency = adjacency
        return sparse_product(adjacency, x)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, sparse_product(ctx.adjacency, gradients[0])


class SymmetricGCNConv(MessagePassing):
    """Equal to `GCNConv(normalize=False, bias=False)` in output and gradient, on a symmetric adjacency."""

    def __init__(self, in_channels: int, out_channels: int, generator: torch.Generator | None = None) -> None:
        super().__init__(aggr="add")
        weight = torch.nn.init.xavier_uniform_(torch.empty(in_channels, out_channels), generator=generator)
        self.weight = torch.nn.Parameter(weight)

    def forward(self, x: Tensor | None, adjacency: Tensor) -> Tensor:
        """`x=None` stands for one-hot node features, whose product with the weight is the weight."""
        # propagate_type: (x: Tensor)
        return self.propagate(adjacency, x=self.weight if x is None else x @ self.weight)

    def message_and_aggregate(self, adj_t: Tensor, x: Tensor) -> Tensor:
        return _SymmetricProduct.apply(adj_t, x)
