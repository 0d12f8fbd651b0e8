"""Runs the paper's methods and the default model on the same folds."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import torch

from needscope.errors import NeedscopeError
from needscope.influence.acts import ActReader
from needscope.influence.correction import LEAST_OF_EACH
from needscope.influence.model import distinct_posts
from needscope.influence.paper.bert import Bert
from needscope.influence.paper.networks import ArcI, Classifier, Combiner, MatchPyramid, Pair, fitted
from needscope.influence.paper.rules import action_probability, baseline, question_probability
from needscope.influence.sentences import Sentences
from needscope.influence.training import Materials
from needscope.influence.validation import LABEL_COLUMNS, Fold, Prediction, cross_validate, default_methods
from needscope.learning.folds import FOLDS
from needscope.learning.store import Rows
from needscope.learning.word2vec import Word2Vec

SEEDS = 3
LABELS_NEEDED = 20
OPERATORS: tuple[Literal["cat", "dot"], ...] = ("cat", "dot")

Embedding = Word2Vec | Bert


def compare(materials: Materials, encoder: str, announce: Callable[[str], None]) -> Rows:
    """Every method's held-out predictions. `encoder` names a BERT, or is empty for word2vec alone."""
    for task, column in LABEL_COLUMNS.items():
        labelled = materials.exchanges.filter(materials.exchanges[column].is_valid())
        yes = int(labelled[column].to_numpy().sum())
        no = len(labelled) - yes
        if yes + no < LABELS_NEEDED or min(yes, no) < LEAST_OF_EACH or len(labelled["wording_hash"].unique()) < FOLDS:
            raise NeedscopeError(
                f"The comparison needs at least {LABELS_NEEDED} labels of {task}, {LEAST_OF_EACH} of each kind, "
                f"from {FOLDS} threads or more. There are {yes} of yes and {no} of no. See `needscope labels import`."
            )
    default = default_methods(ActReader().fit(materials.examples), materials.tokenizer, "default")
    pretrained = {"bert": Bert(encoder)} if encoder else {}
    rounds = iter(range(1, SEEDS * FOLDS + 1))

    def methods(fold: Fold) -> Iterator[Prediction]:
        announce(f"comparing methods: fold {next(rounds)} of {SEEDS * FOLDS}")
        yield from default(fold)
        word2vec = Word2Vec(distinct_posts(fold.training).to_pylist(), fold.seed)
        for name, embedding in ({"word2vec": word2vec} | pretrained).items():
            yield from _paper_methods(fold, embedding, ArcI, f"arc_i + {name}")
            yield from _paper_methods(fold, embedding, MatchPyramid, f"match_pyramid + {name}")

    seeds = range(materials.seed, materials.seed + SEEDS)
    found = (row for seed in seeds for row in cross_validate(materials.exchanges, methods, seed))
    return [row | {"paper": "needscope" if row["model"] in ("default", "no_labels") else "influence"} for row in found]


def _paper_methods(
    fold: Fold, embedding: Embedding, matcher: Callable[[int], Classifier], name: str
) -> Iterator[Prediction]:
    """One relevance model, and the three ways to get from it to influence."""
    labelled = {task: fold.training.filter(fold.training[column].is_valid()) for task, column in LABEL_COLUMNS.items()}
    y = {task: rows[LABEL_COLUMNS[task]].to_numpy() for task, rows in labelled.items()}
    pairs = _pairs(labelled["relevant"], embedding, "parent_", "")
    relevance = fitted(partial(matcher, pairs[0][0].shape[1]), pairs, y["relevant"], fold.seed)
    if "relevant" in fold.held_out:
        held_out = _pairs(fold.held_out["relevant"], embedding, "parent_", "")
        yield Prediction("relevant", name, relevance.predict(held_out)[1])
    if "influence" in fold.held_out:
        training = _modules(labelled["influence"], embedding, relevance)[0]
        inputs, factors = _modules(fold.held_out["influence"], embedding, relevance)
        yield Prediction("influence", f"{name} + baseline", *baseline(*factors))
        for operator in OPERATORS:
            network = fitted(partial(Combiner, operator), training, y["influence"], fold.seed)
            yield Prediction("influence", f"{name} + {operator}", network.predict(inputs)[1])


def _pairs(exchanges: pa.Table, embedding: Embedding, earlier: str, later: str) -> list[Pair]:
    left, right = (map(embedding.embed, exchanges[post + embedding.column].to_pylist()) for post in (earlier, later))
    return list(zip(left, right, strict=True))


def _modules(
    triples: pa.Table, embedding: Embedding, relevance: Classifier
) -> tuple[list[torch.Tensor], list[np.ndarray]]:
    """The combining network's inputs, and the baseline's: P_AB, P_BC, Q and A."""
    reply = relevance.predict(_pairs(triples, embedding, "opener_", "parent_"))
    response = relevance.predict(_pairs(triples, embedding, "parent_", ""))
    sentences = Sentences.of(triples["text"])
    reactions = [question_probability(sentences), action_probability(sentences)]
    inputs = torch.cat([reply[0], response[0], torch.from_numpy(np.column_stack(reactions)).float()], dim=1)
    return list(inputs), [reply[1], response[1], *reactions]
