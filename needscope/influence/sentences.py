"""Splits posts into sentences."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from needscope.learning.requests import replaced, shortened

# RE2 replacements that put \x1f after each sentence. Older forums often leave out the space after a full stop,
# and Chinese posts often have only spaces.
SENTENCE_RULES = [
    (r"(?i)\b(drs?|mrs?|ms|vs|approx|appt|e\.g|i\.e|z\.b)\. ", "\\1\x1e"),
    (r"[.!?]+[\"')]*\s+|[。!?…\n]+|\.{2,}", "\\0\x1f"),
    (r"([a-z]{2}\.)([A-Z][a-z' ])|(\p{Han}[.;]| *[吗呢吧] +)(\p{Han})", "\\1\\3\x1f\\2\\4"),
    ("\x1e", ". "),
]


@dataclass(frozen=True)
class Sentences:
    """The sentences of some posts, in order; `post` gives each one's post. Every post has at least one."""

    text: pa.Array
    post: np.ndarray

    @classmethod
    def of(cls, texts: pa.ChunkedArray) -> "Sentences":
        marked = replaced(shortened(texts), SENTENCE_RULES)
        lists = pc.split_pattern_regex(pc.utf8_trim(marked, "\x1f \n"), r"\s*\x1f[\x1f\s]*").combine_chunks()
        return cls(lists.flatten(), pc.list_parent_indices(lists).to_numpy())

    @property
    def starts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.post, prepend=-1))

    def highest(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def best(self, values: np.ndarray) -> np.ndarray:
        """The place of each post's first sentence with the highest value."""
        return np.lexsort((-values, self.post))[self.starts]
