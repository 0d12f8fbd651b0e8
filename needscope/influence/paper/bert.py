"""A row of embeddings per token, from a pretrained BERT. Rows have length 1."""

from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from needscope.learning.encoders import Encoder
from needscope.learning.word2vec import MAX_TOKENS


class Bert:
    """The frozen last layer of a model named on Hugging Face or kept in a folder."""

    column = "text"

    def __init__(self, name: str) -> None:
        self._encoder = Encoder(name)
        self.embed = cache(self._embed)

    @torch.no_grad()
    def _embed(self, text: str) -> Tensor:
        return normalize(self._encoder.states([text], MAX_TOKENS)[0][0]).cpu()
