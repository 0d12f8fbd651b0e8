"""The paper's question and action modules, and its product baseline."""

import numpy as np

from needscope.influence.sentences import Sentences
from needscope.learning.requests import matches

_AUXILIARY = r"(is|are|was|were|am|do|does|did|can|could|should|would|will|has|have)"
_CHINESE_QUESTION_WORD = "什么|怎么|怎样|如何|为什么|为何|哪|谁|多少|多久|何时"
QUESTION_WORD = rf"(?i)\b(what|who|when|where|why|how)\b|{_CHINESE_QUESTION_WORD}"
OPENING_QUESTION_WORD = rf"(?i)^\W*(what|who|when|where|why|how)('s| {_AUXILIARY})\b|^({_CHINESE_QUESTION_WORD})"
# English modals are a closed class, so a list stands in for the paper's part-of-speech tagger.
MODAL_OR_FUTURE = (
    r"(?i)\b(will|shall|would|should|can|cannot|could|may|might|must|ought|going to|gonna)\b|\w'(ll|d)\b"
    r"|\b(wo|would|should|ca|could|must)n'?t\b|[会要将能]|可以|应该|必须|打算|准备"
)


def question_probability(sentences: Sentences) -> np.ndarray:
    mark, word, opening = (matches(sentences.text, rule) for rule in (r"\?", QUESTION_WORD, OPENING_QUESTION_WORD))
    return sentences.highest((7 * mark + 2 * word + opening) / 10)


def action_probability(sentences: Sentences) -> np.ndarray:
    """Equation 1."""
    return sentences.highest(np.where(matches(sentences.text, MODAL_OR_FUTURE), 1.0, 0.5))


def baseline(
    reply_relevance: np.ndarray, response_relevance: np.ndarray, question: np.ndarray, action: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Equation 2, and whether each of its three factors reaches the paper's threshold."""
    reaction = np.maximum(question, action)
    passes = (reply_relevance >= 0.5) & (response_relevance >= 0.5) & (reaction >= 0.9)
    return reply_relevance * response_relevance * reaction, passes
