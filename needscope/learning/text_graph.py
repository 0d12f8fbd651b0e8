"""The graph of documents and words that TextGCN learns on (Cheng and Lin 2023, equations 1 to 4)."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

Tokens = Sequence[Sequence[str]]


def count_matrix(word_ids: np.ndarray, lengths: np.ndarray, width: int) -> sparse.csr_array:
    """Count ids by row, where row i owns the next `lengths[i]` of `word_ids`."""
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
    ones = np.ones(len(word_ids), dtype=np.float32)
    counts = sparse.csr_array((ones, word_ids.astype(np.int32), offsets), shape=(len(lengths), width))
    counts.sum_duplicates()
    return counts


def _runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges start..start+length, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def window_pmi(
    word_ids: np.ndarray, lengths: np.ndarray, word_count: int, window: int, max_edges: int | None = None
) -> sparse.csr_array:
    """Positive pointwise mutual information of words that share a sliding window.

    A document shorter than the window is one window. Past `max_edges`, the pairs seen in the fewest
    windows are left out.
    """
    windows_per_document = np.where(lengths > 0, np.maximum(lengths - window + 1, 1), 0)
    starts = _runs(np.cumsum(lengths) - lengths, windows_per_document)
    sizes = np.repeat(np.minimum(lengths, window), windows_per_document)
    holds = count_matrix(word_ids[_runs(starts, sizes)], sizes, word_count)
    holds.data[:] = 1
    pairs = (holds.T @ holds).tocoo()
    alone = pairs.diagonal().astype(np.float64)
    pmi = np.log(pairs.data * np.float64(len(starts)) / (alone[pairs.row] * alone[pairs.col]))
    keep = (pmi > 0) & (pairs.row != pairs.col)
    if max_edges is not None and keep.sum() > max_edges:
        keep &= pairs.data > np.partition(pairs.data[keep], -max_edges - 1)[-max_edges - 1]
    edges = (pmi[keep].astype(np.float32), (pairs.row[keep], pairs.col[keep]))
    return sparse.csr_array(edges, shape=(word_count, word_count))


class TextGraph(BaseEstimator):
    """Builds the normalised adjacency of a corpus, and the edges that a new document would have in it."""

    def __init__(
        self, window: int = 20, min_df: int = 1, max_words: int | None = None, max_edges: int | None = None
    ) -> None:
        self.window = window
        self.min_df = min_df
        self.max_words = max_words
        self.max_edges = max_edges

    def fit_transform(self, documents: Tokens) -> sparse.csr_array:
        """D^-1/2 (A + I) D^-1/2, with the documents' nodes first and then the words'."""
        frequency = Counter(chain.from_iterable(map(set, documents)))
        frequent = (word for word, count in frequency.items() if count >= self.min_df)
        self.words_ = sorted(frequent, key=lambda word: (-frequency[word], word))[: self.max_words]
        self.idf_ = np.log(len(documents) / np.array([frequency[word] for word in self.words_], np.float32))
        word_ids, lengths = self._encode(documents)
        tf_idf = self._tf_idf(word_ids, lengths)
        pmi = window_pmi(word_ids, lengths, len(self.words_), self.window, self.max_edges)
        adjacency = sparse.block_array([[None, tf_idf], [tf_idf.T, pmi]], format="csr")
        adjacency += sparse.eye_array(adjacency.shape[0], dtype=np.float32, format="csr")
        scale = adjacency.sum(axis=1) ** np.float32(-0.5)
        self.word_scale_ = scale[len(documents) :]
        adjacency.data *= np.repeat(scale, np.diff(adjacency.indptr)) * scale[adjacency.indices]
        return adjacency

    def transform(self, documents: Tokens) -> tuple[sparse.csr_array, np.ndarray]:
        """Each document's normalised edges to the graph's words, and the weight of its self-loop."""
        edges = self._tf_idf(*self._encode(documents))
        degree = edges.sum(axis=1) + 1
        edges.data *= np.repeat(degree**-0.5, np.diff(edges.indptr)) * self.word_scale_[edges.indices]
        return edges, 1 / degree

    def _encode(self, documents: Tokens) -> tuple[np.ndarray, np.ndarray]:
        index = {word: number for number, word in enumerate(self.words_)}
        known = [[index[word] for word in document if word in index] for document in documents]
        return np.fromiter(chain.from_iterable(known), np.int32), np.fromiter(map(len, known), np.int64)

    def _tf_idf(self, word_ids: np.ndarray, lengths: np.ndarray) -> sparse.csr_array:
        weights = count_matrix(word_ids, lengths, len(self.words_))
        weights.data *= self.idf_[weights.indices]
        return weights
