"""How much of their subject two texts share, going by their rarer words."""

from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.base import BaseEstimator

from needscope.learning.features import HASH_BITS, word_counts

# Words are compared by their beginnings, so that chemo meets chemotherapy, and onco oncologist.
LETTERS_COMPARED = 5
# A word in this share of the posts names no subject, and one in that share names one for certain.
COMMON, RARE = 0.2, 0.005


def _present(tokens: pa.ChunkedArray) -> sparse.csr_array:
    lists = tokens.combine_chunks()
    beginnings = pc.utf8_slice_codeunits(lists.values, 0, LETTERS_COMPARED)
    return word_counts(pa.ListArray.from_arrays(lists.offsets, beginnings)).sign()


class Subjects(BaseEstimator):
    def fit(self, posts: pa.ChunkedArray) -> Self:
        self.words_, counts = np.unique(_present(posts).indices, return_counts=True)
        self.weights_ = (np.log(COMMON * len(posts) / counts) / np.log(COMMON / RARE)).clip(0, 1).astype(np.float32)
        return self

    def transform(self, tokens: pa.ChunkedArray) -> sparse.csr_array:
        """Each text's words, weighted from 0 to 1. A word that training never saw is rare."""
        weights = np.ones(2**HASH_BITS, np.float32)
        weights[self.words_] = self.weights_
        words = _present(tokens)
        words.data = weights[words.indices]
        return words


def size(words: sparse.csr_array) -> np.ndarray:
    return np.asarray(words.sum(axis=1), np.float64)


def cosine(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    return size(left.minimum(right)) / np.sqrt((size(left) + 1) * (size(right) + 1))
