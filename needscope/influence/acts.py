"""What a sentence of an asker's response does: plan, ask, or neither."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.base import BaseEstimator

from needscope.influence.cues import cue_strengths, respelled
from needscope.learning.features import TfIdf, phrase_counts
from needscope.learning.linear import LinearSVM
from needscope.learning.requests import matches
from needscope.text.forms import HAN, plain_forms
from needscope.text.tokenizer import Tokenizer

# How much of a sentence's score comes from the examples and not from the cues.
EXAMPLES_SHARE = 0.3
# In Chinese even a plain plan scores lower than in English. This makes 0.5 mean the same.
CHINESE_BOOST = 1.7
EVERYDAY_POSTS = 200


@dataclass(frozen=True)
class Acts:
    """A row per sentence."""

    text: pa.Array
    # A column per act of the examples.
    learned: np.ndarray
    plan: np.ndarray
    question: np.ndarray
    # Finds the reply new or useful, and says no more.
    uptake: np.ndarray


class ActReader(BaseEstimator):
    """Blends the cues with an SVM that learns from example sentences, each with its `act` and `text`."""

    def fit(self, examples: Sequence[Mapping[str, Any]]) -> Self:
        self.acts_ = sorted({row["act"] for row in examples})
        self.examples_ = [[plain_forms(row["text"]), row["language"]] for row in examples]
        counts = phrase_counts(respelled(pa.array([text for text, _ in self.examples_])))
        self.phrases_ = TfIdf(min_df=1).fit(counts)
        y = np.array([self.acts_.index(row["act"]) for row in examples])
        self.svm_ = LinearSVM(C=0.5).fit(self.phrases_.transform(counts), y)
        return self

    def everyday_posts(self, tokenizer: Tokenizer) -> pa.Array:
        """The examples' tokens, dealt into a few posts. They tell a small corpus which words are no subject."""
        tokens = [tokenizer.tokens(text, language) for text, language in self.examples_]
        posts = [list(chain(*tokens[first::EVERYDAY_POSTS])) for first in range(EVERYDAY_POSTS)]
        return pa.array(posts, pa.list_(pa.string()))

    def read(self, sentences: pa.Array, languages: pa.ChunkedArray) -> Acts:
        text = respelled(sentences)
        learned = self.svm_.predict_proba(self.phrases_.transform(phrase_counts(text)))
        # Chinese marks neither tense nor, often, a question, and German has few cues. There the examples alone suffice.
        is_chinese = matches(text, HAN)
        has_weak_cues, boost = is_chinese | pc.equal(languages, "de").to_numpy(), np.where(is_chinese, CHINESE_BOOST, 1)

        def blended(act: str, cue: np.ndarray) -> np.ndarray:
            example = learned[:, self.acts_.index(act)]
            either = 1 - ((1 - example) * (1 - (1 - EXAMPLES_SHARE) * cue)) ** boost
            return np.where(has_weak_cues, either, EXAMPLES_SHARE * example + (1 - EXAMPLES_SHARE) * cue)

        plan, question = map(blended, ("plan", "question"), cue_strengths(text))
        return Acts(text, learned, plan, question, learned[:, self.acts_.index("uptake")])
