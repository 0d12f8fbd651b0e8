"""Trains a small network in mini-batches."""

from collections.abc import Callable
from copy import deepcopy
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

BATCH_ROWS, MAX_EPOCHS = 32, 100
Network = TypeVar("Network", bound=nn.Module)


def fit_until_no_gain(
    make: Callable[[], Network], loss: Callable[[Network, np.ndarray], Tensor], count: int, patience: int, seed: int
) -> Network:
    """Adam on the mean `loss` of some of `count` rows. A tenth of them says when `patience` epochs gained nothing."""
    random = np.random.default_rng(seed)
    checking, training = np.split(random.permutation(count), [max(1, count // 10)])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = make()
        optimizer = torch.optim.Adam(network.parameters())
        best_loss, best_epoch, best_state = np.inf, 0, network.state_dict()
        for epoch in range(MAX_EPOCHS):
            network.train()
            for batch in np.array_split(random.permutation(training), -(-len(training) // BATCH_ROWS)):
                optimizer.zero_grad()
                loss(network, batch).backward()
                optimizer.step()
            with torch.no_grad():
                checked = float(loss(network.eval(), checking))
            if checked < best_loss - 1e-3:
                best_loss, best_epoch, best_state = checked, epoch, deepcopy(network.state_dict())
            elif epoch - best_epoch >= patience:
                break
    network.load_state_dict(best_state)
    return network
