"""TF-IDF features of a post's text, of its words and of the wording of its request."""

from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize

from needscope.learning.requests import Clauses, shortened
from needscope.learning.text_graph import count_matrix

# `lead` is the outline of a post's first clause and first request, and `requests` that of all its requests.
BLOCK_WEIGHTS = {"text": 1.0, "words": 0.5, "lead": 0.7, "requests": 0.7}
HASH_BITS = 22
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_CHINESE_CHARACTER = 0x2E80


def _code_points(texts: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray]:
    strings = texts.to_pylist()
    codes = np.frombuffer("".join(strings).encode("utf-32-le"), np.uint32)
    return codes, np.fromiter(map(len, strings), np.int64, len(strings))


def _bucket(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(64 - HASH_BITS)).astype(np.int32)


def character_ngrams(texts: pa.Array | pa.ChunkedArray) -> sparse.csr_array:
    """Hashed counts of runs of 1 to 3 Chinese characters or 3 to 5 letters, for all texts at once."""
    codes, lengths = _code_points(pc.replace_substring_regex(texts, r"\d+", "0"))
    room = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(codes))
    padded = np.concatenate([codes, np.zeros(4, np.uint32)])
    hashes, dense = np.zeros(len(codes), np.uint64), np.zeros(len(codes), np.int8)
    buckets, wanted = np.empty((len(codes), 5), np.int32), np.empty((len(codes), 5), bool)
    for size in range(1, 6):
        following = padded[size - 1 : size - 1 + len(codes)]
        hashes = (hashes + following) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        # An outline's capitals stand for whole terms, so they count as Chinese characters do.
        dense += (following >= _FIRST_CHINESE_CHARACTER) | ((following >= ord("A")) & (following <= ord("Z")))
        buckets[:, size - 1] = _bucket(hashes)
        wanted[:, size - 1] = (room >= size) & (dense > 0 if size < 3 else True if size == 3 else dense < 2)
    before = np.concatenate([[0], np.cumsum(wanted.sum(axis=1))])[np.concatenate([[0], np.cumsum(lengths)])]
    return count_matrix(buckets[wanted], np.diff(before), 2**HASH_BITS)


def word_counts(tokens: pa.ChunkedArray) -> sparse.csr_array:
    """Hashed counts of whole tokens."""
    words = pc.dictionary_encode(tokens.combine_chunks().flatten())
    buckets = np.array([crc32(word.encode()) % 2**HASH_BITS for word in words.dictionary.to_pylist()], np.int32)
    return count_matrix(buckets[words.indices.to_numpy()], pc.list_value_length(tokens).to_numpy(), 2**HASH_BITS)


class PostFeatures(BaseEstimator):
    """Blocks of sublinear TF-IDF side by side, each of the length that `BLOCK_WEIGHTS` gives it."""

    def __init__(self, min_df: int = 2) -> None:
        self.min_df = min_df

    def fit_transform(self, posts: pa.Table, clauses: Clauses) -> sparse.csr_array:
        counts = _counts(posts, clauses)
        self.buckets_, self.idf_ = {}, {}
        for name, matrix in counts.items():
            frequency = np.bincount(matrix.indices, minlength=1)
            self.buckets_[name] = np.flatnonzero(frequency >= self.min_df).astype(np.int32)
            self.idf_[name] = (np.log((1 + len(posts)) / (1 + frequency[self.buckets_[name]])) + 1).astype(np.float32)
        return self._weighted(counts)

    def transform(self, posts: pa.Table, clauses: Clauses) -> sparse.csr_array:
        return self._weighted(_counts(posts, clauses))

    def _weighted(self, counts: dict[str, sparse.csr_array]) -> sparse.csr_array:
        blocks = []
        for name, matrix in counts.items():
            block = matrix[:, self.buckets_[name]]
            block.data = (1 + np.log(block.data)) * self.idf_[name][block.indices]
            blocks.append(normalize(block, copy=False) * np.float32(BLOCK_WEIGHTS[name]) if block.nnz else block)
        return sparse.hstack(blocks, format="csr")


def _counts(posts: pa.Table, clauses: Clauses) -> dict[str, sparse.csr_array]:
    return {
        "text": character_ngrams(pc.utf8_lower(shortened(posts["text"]))),
        "words": word_counts(posts["tokens"]),
        "lead": character_ngrams(clauses.joined(clauses.is_first | clauses.is_first_request)),
        "requests": character_ngrams(clauses.joined(clauses.asks)),
    }
