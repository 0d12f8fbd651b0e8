"""Held-out predictions of relevance and influence, in folds that keep each thread on one side."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from needscope.influence.acts import ActReader
from needscope.influence.model import InfluenceModel
from needscope.learning.folds import assign_folds
from needscope.text.tokenizer import Tokenizer

LABEL_COLUMNS = {"influence": "is_influence", "relevant": "is_relevant"}


@dataclass(frozen=True)
class Fold:
    training: pa.Table
    # By task, the held-out exchanges that have its label. Their label columns are removed.
    held_out: dict[str, pa.Table]
    seed: int


@dataclass(frozen=True)
class Prediction:
    task: str
    method: str
    probability: np.ndarray
    # For a method that does not decide at a probability of 0.5.
    decisions: np.ndarray | None = None


Methods = Callable[[Fold], Iterator[Prediction]]


def cross_validate(exchanges: pa.Table, methods: Methods, seed: int) -> Iterator[dict[str, Any]]:
    labelled = {task: exchanges[column].is_valid().to_numpy() for task, column in LABEL_COLUMNS.items()}
    folds = assign_folds(exchanges, labelled["influence"] | labelled["relevant"], seed)
    unlabelled = exchanges.drop_columns(list(LABEL_COLUMNS.values()))
    for number in range(folds.max() + 1):
        rows = {task: known & (folds == number) for task, known in labelled.items()}
        held_out = {task: unlabelled.filter(chosen) for task, chosen in rows.items() if chosen.any()}
        for found in methods(Fold(exchanges.filter(folds != number), held_out, seed)):
            decisions = found.probability > 0.5 if found.decisions is None else found.decisions
            posts = held_out[found.task].select(["source", "post_id"]).to_pylist()
            truth = exchanges[LABEL_COLUMNS[found.task]].filter(rows[found.task]).to_pylist()
            shared = {"task": found.task, "model": found.method, "seed": seed, "fold": number}
            for post, probability, *answers in zip(posts, found.probability.tolist(), truth, decisions, strict=True):
                labels, predicted = (["yes" if answer else "no"] for answer in answers)
                yield post | shared | {"probability": probability, "labels": labels, "predicted": predicted}


def default_methods(reader: ActReader, tokenizer: Tokenizer, name: str) -> Methods:
    """The default model under `name`, and the same with the labels withheld."""

    def predict(fold: Fold) -> Iterator[Prediction]:
        for method, learns in ((name, True), ("no_labels", False)):
            model = InfluenceModel(reader, learns).fit(fold.training, tokenizer)
            for task, rows in fold.held_out.items():
                scores = model.relevance(rows) if task == "relevant" else model.influence(model.read(rows, tokenizer))
                yield Prediction(task, method, scores)

    return predict
