"""Trains the influence model when its inputs have changed, and measures it on the user's labels."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa

from needscope.fingerprints import code_fingerprint, fingerprint
from needscope.learning.store import SUMMARY, ModelStore, Rows
from needscope.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Materials:
    """`exchanges` holds the training sample and every labelled exchange, in a fixed order."""

    exchanges: pa.Table
    examples: Rows
    tokenizer: Tokenizer
    seed: int


def train_changed(materials: Materials | None, store: ModelStore, announce: Callable[[str], None]) -> pa.Table:
    """A `SUMMARY` row each for influence and relevant. With no materials there is no reply, and no model."""
    summary: Rows = []
    if materials:
        inputs = materials.exchanges.select(["content_key", "thread_key", "is_relevant", "is_influence"]).to_pydict()
        code = [code_fingerprint(name, "scikit-learn") for name in ("influence", "learning")]
        name = fingerprint(code, materials.seed, materials.examples, inputs)
        if name in store:
            announce("influence, relevant: nothing has changed, so the stored model stays")
        else:
            announce(f"influence, relevant: training on {len(materials.exchanges):,} replies")
            model, summary = _train(materials)
            store.add(name, summary, model=model)
        summary = store.summary(name)
    store.keep_only({row["fingerprint"] for row in summary})
    return pa.Table.from_pylist(summary, SUMMARY)


def _train(materials: Materials) -> tuple[object, Rows]:
    # scikit-learn takes a second to import, which a build that trains nothing need not pay.
    from needscope.influence.acts import ActReader
    from needscope.influence.model import InfluenceModel
    from needscope.influence.validation import LABEL_COLUMNS, cross_validate, default_methods
    from needscope.learning.folds import LABELS_TO_MEASURE

    exchanges, tokenizer, reader = materials.exchanges, materials.tokenizer, ActReader().fit(materials.examples)
    counts = {task: len(exchanges[column].drop_null()) for task, column in LABEL_COLUMNS.items()}
    measured = [task for task, count in counts.items() if count >= LABELS_TO_MEASURE]
    methods = default_methods(reader, tokenizer, "final")
    held_out = list(cross_validate(exchanges, methods, materials.seed)) if measured else []
    summary = [
        {
            "task": task,
            "training_posts": len(exchanges),
            "user_labels": count,
            "held_out": [row for row in held_out if row["task"] == task and task in measured],
        }
        for task, count in counts.items()
    ]
    return InfluenceModel(reader).fit(exchanges, tokenizer), summary
