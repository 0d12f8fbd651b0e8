"""A row of word2vec embeddings per token. Rows have length 1."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize

from needscope.learning.encoders import optional

MAX_TOKENS, DIMENSIONS = 300, 128


class Word2Vec:
    """Trained on the given posts' tokens."""

    column = "tokens"

    def __init__(self, posts: Sequence[Sequence[str]], seed: int) -> None:
        # One worker, because several make the result depend on their timing.
        model = optional("gensim.models", "comparison").Word2Vec(
            [post or [""] for post in posts], vector_size=DIMENSIONS, min_count=1, epochs=20, workers=1, seed=seed
        )
        self._rows = model.wv.key_to_index
        # A small corpus leaves all vectors pointing much the same way, which centring undoes.
        vectors = torch.from_numpy(model.wv.vectors - model.wv.vectors.mean(axis=0))
        self._vectors = torch.cat([normalize(vectors), torch.zeros(1, DIMENSIONS)])

    def embed(self, tokens: Sequence[str]) -> Tensor:
        return self._vectors[[self._rows.get(token, -1) for token in tokens[:MAX_TOKENS]] or [-1]]
