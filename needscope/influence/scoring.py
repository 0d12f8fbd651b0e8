"""Scores exchanges with a trained influence model."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from needscope.learning.scoring import settled
from needscope.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from needscope.influence.model import InfluenceModel

_PARTS = ("evidence_relevance", "question_probability", "action_probability")
_OF_TRIPLES = pa.schema(
    dict.fromkeys(["influence", *_PARTS], pa.float64()) | dict.fromkeys(["evidence", "evidence_kind"], pa.string())
)
EXCHANGES_SCORED = _OF_TRIPLES.append(pa.field("relevance", pa.float64()))


def score_exchanges(model: "InfluenceModel", exchanges: pa.Table, tokenizer: Tokenizer) -> pa.Table:
    """An exchange that ends no triple has only its relevance."""
    is_triple = exchanges["is_triple"].to_numpy()
    scores = _OF_TRIPLES.empty_table()
    if is_triple.any():
        reading = model.read(exchanges.filter(is_triple), tokenizer)
        numbers = [model.influence(reading), *(getattr(reading, part) for part in _PARTS)]
        scores = pa.table([*map(settled, numbers), reading.evidence, reading.evidence_kind], schema=_OF_TRIPLES)
    scores = scores.take(pa.array(np.cumsum(is_triple) - 1, mask=~is_triple))
    return scores.append_column("relevance", pa.array(settled(model.relevance(exchanges))))
