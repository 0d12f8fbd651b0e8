"""The default model of relevance and influence.

Exchanges are an Arrow table: a reply's text, language and tokens, its parent's parent_text and parent_tokens and,
where is_triple, the opener_text and opener_tokens. The weights with no labels are set by judgement, in log odds.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit, logit
from sklearn.base import BaseEstimator

from needscope.influence.acts import ActReader
from needscope.influence.correction import Correction, Grounds
from needscope.influence.cues import COMFORTS, CONSULTS, POINTS_BACK, SUGGESTS, respelled
from needscope.influence.overlap import Subjects, cosine, size
from needscope.influence.paper.rules import action_probability, question_probability
from needscope.influence.sentences import Sentences
from needscope.learning.features import phrase_counts, word_counts
from needscope.learning.requests import matches, shortened
from needscope.text.forms import HAN
from needscope.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Reading:
    """A row per triple: the sentence of the response that most shows influence, and the parts of the score."""

    grounds: Grounds
    evidence: pa.Array
    evidence_kind: np.ndarray
    evidence_relevance: np.ndarray
    question_probability: np.ndarray
    action_probability: np.ndarray


def distinct_posts(exchanges: pa.Table) -> pa.ChunkedArray:
    """The tokens of the replies, and of the first post that each thread's replies answer, usually its opener."""
    firsts = np.sort(np.unique(exchanges["thread_key"].to_numpy(), return_index=True)[1])
    chunks = [*exchanges["tokens"].chunks, *exchanges["parent_tokens"].take(firsts).chunks]
    return pa.chunked_array(chunks, exchanges["tokens"].type)


class InfluenceModel(BaseEstimator):
    def __init__(self, reader: ActReader, uses_labels: bool = True) -> None:
        self.reader = reader
        self.uses_labels = uses_labels

    def fit(self, exchanges: pa.Table, tokenizer: Tokenizer) -> Self:
        """Learns from the labels in is_relevant and is_influence, where they are not null."""
        posts = [*distinct_posts(exchanges).chunks, self.reader.everyday_posts(tokenizer)]
        self.subjects_ = Subjects().fit(pa.chunked_array(posts))
        self.relevance_, self.influence_ = Correction(usual_odds=5), Correction(usual_odds=0.4)
        if self.uses_labels and len(labelled := exchanges.filter(exchanges["is_relevant"].is_valid())):
            grounds = self._relevance_grounds(labelled["parent_tokens"], labelled["tokens"], labelled["text"])
            self.relevance_.fit(grounds, labelled["is_relevant"].to_numpy())
        if self.uses_labels and len(labelled := exchanges.filter(exchanges["is_influence"].is_valid())):
            self.influence_.fit(self.read(labelled, tokenizer).grounds, labelled["is_influence"].to_numpy())
        return self

    def relevance(self, exchanges: pa.Table) -> np.ndarray:
        grounds = self._relevance_grounds(exchanges["parent_tokens"], exchanges["tokens"], exchanges["text"])
        return self.relevance_.predict_proba(grounds)

    def influence(self, reading: Reading) -> np.ndarray:
        return self.influence_.predict_proba(reading.grounds)

    def read(self, triples: pa.Table, tokenizer: Tokenizer) -> Reading:
        opener, reply, response = (
            self.subjects_.transform(triples[name]) for name in ("opener_tokens", "parent_tokens", "tokens")
        )
        sentences = Sentences.of(triples["text"])
        languages = triples["language"].take(sentences.post)
        acts = self.reader.read(sentences.text, languages)

        # Is this very sentence about what the reply said? One with no subject of its own ("Will do!") is.
        tokens = list(map(tokenizer.tokens, acts.text.to_pylist(), languages.to_pylist()))
        words = self.subjects_.transform(pa.chunked_array([tokens], triples["tokens"].type))
        echoed = size(words.minimum(reply[sentences.post]))
        foreign = size(words) - size(words.minimum(reply.maximum(opener)[sentences.post]))
        foreign *= np.where(matches(acts.text, HAN), 0.5, 1)  # Segmenting makes rare words of everyday speech.
        is_about = expit(
            1.2
            + 1.2 * np.minimum(echoed, 2)
            - 0.8 * np.minimum(foreign, 3.5)
            + 0.8 * matches(acts.text, POINTS_BACK)
            + 1.2 * matches(acts.text, CONSULTS)
        )
        reaction = np.minimum(acts.plan + acts.question + 0.15 * acts.uptake, 1)
        strength = reaction * (0.3 + 0.7 * is_about)
        best = sentences.best(strength)

        reply_relevance, response_relevance = (
            self.relevance_.predict_proba(self._relevance_grounds(triples[parent], triples[child], triples[text]))
            for parent, child, text in (
                ("opener_tokens", "parent_tokens", "parent_text"),
                ("parent_tokens", "tokens", "text"),
            )
        )
        reply_text = respelled(shortened(triples["parent_text"]))
        suggestions = np.log1p(np.minimum(pc.count_substring_regex(reply_text, SUGGESTS).to_numpy(), 5))
        further = np.log1p(sentences.total(strength**2) - strength[best] ** 2)
        log_odds = -3.4 + 6.2 * strength[best] + 0.5 * further + 0.4 * suggestions + 1.5 * np.log(reply_relevance)

        plan, question = (sentences.highest(act) for act in (acts.plan, acts.question))
        measures = [
            plan,
            question,
            *(sentences.highest(act * is_about) for act in (acts.plan, acts.question)),
            *(sentences.highest(act) for act in acts.learned.T),
            question_probability(sentences),
            action_probability(sentences),
            further,
            is_about[best],
            suggestions,
            matches(reply_text, r"\?"),
            matches(triples["opener_text"], r"\?"),
            *(logit(relevance.clip(1e-3, 1 - 1e-3)) for relevance in (reply_relevance, response_relevance)),
            *(cosine(*pair) for pair in ((opener, reply), (reply, response), (opener, response))),
            np.log1p(size(response.minimum(reply)) - size(response.minimum(reply).minimum(opener))),
            *(np.log1p(size(post)) for post in (opener, reply, response)),
        ]
        counts = {
            "response": phrase_counts(respelled(shortened(triples["text"]))),
            "evidence": phrase_counts(acts.text.take(best)),
            "response_words": word_counts(triples["tokens"]),
            "reply_words": word_counts(triples["parent_tokens"]),
            "opener_words": word_counts(triples["opener_tokens"]),
        }
        kind = np.where(acts.question[best] > acts.plan[best], "question", "plan")
        return Reading(
            Grounds(log_odds, np.column_stack(measures), counts),
            sentences.text.take(best),
            np.where(reaction[best] >= 0.3, kind, "neither"),
            is_about[best],
            question,
            plan,
        )

    def _relevance_grounds(self, parents: pa.ChunkedArray, replies: pa.ChunkedArray, text: pa.ChunkedArray) -> Grounds:
        parent, reply = self.subjects_.transform(parents), self.subjects_.transform(replies)
        shared, substance = np.log1p(size(parent.minimum(reply))), np.log1p(size(reply))
        asks, comforts = matches(text, r"\?"), matches(text, COMFORTS)
        measures = np.column_stack([shared, substance, asks, comforts, cosine(parent, reply), np.log1p(size(parent))])
        log_odds = -1.0 + 1.8 * shared + 1.1 * np.minimum(substance, 2.2) + 0.8 * asks - 1.2 * comforts
        return Grounds(log_odds, measures, {"words": word_counts(replies)})
