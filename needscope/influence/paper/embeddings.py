"""A row of embeddings per token, from word2vec or from a pretrained BERT. Rows have length 1."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from types import ModuleType

import torch
from torch import Tensor
from torch.nn.functional import normalize

from needscope.errors import NeedscopeError

MAX_TOKENS, DIMENSIONS = 300, 128


def _optional(library: str) -> ModuleType:
    try:
        return import_module(library)
    except ImportError:
        raise NeedscopeError(
            f"The comparison needs {library}. Install needscope with its extra `comparison`."
        ) from None


class Word2Vec:
    """Trained on the given posts' tokens."""

    column = "tokens"

    def __init__(self, posts: Sequence[Sequence[str]], seed: int) -> None:
        # One worker, because several make the result depend on their timing.
        model = _optional("gensim.models").Word2Vec(
            posts, vector_size=DIMENSIONS, min_count=1, epochs=20, workers=1, seed=seed
        )
        self._rows = model.wv.key_to_index
        # A small corpus leaves all vectors pointing much the same way, which centring undoes.
        vectors = torch.from_numpy(model.wv.vectors - model.wv.vectors.mean(axis=0))
        self._vectors = torch.cat([normalize(vectors), torch.zeros(1, DIMENSIONS)])

    def embed(self, tokens: Sequence[str]) -> Tensor:
        return self._vectors[[self._rows.get(token, -1) for token in tokens[:MAX_TOKENS]] or [-1]]


class Bert:
    """The frozen last layer of a model named on Hugging Face or kept in a folder."""

    column = "text"

    def __init__(self, name: str) -> None:
        transformers = _optional("transformers")
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._model = transformers.AutoModel.from_pretrained(name, use_safetensors=True).eval()
        except (OSError, ValueError) as error:
            raise NeedscopeError(f"The encoder {name} cannot be loaded: {error}") from None
        self._model.to("cuda" if torch.cuda.is_available() else "cpu")
        self.embed = cache(self._embed)

    @torch.no_grad()
    def _embed(self, text: str) -> Tensor:
        inputs = self._tokenizer(text, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        return normalize(self._model(**inputs.to(self._model.device)).last_hidden_state[0].float()).cpu()
