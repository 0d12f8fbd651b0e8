"""What the dbt Python models do: hand the warehouse's tables to the library, and return Arrow."""

from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from needscope.errors import NeedscopeError
from needscope.influence import scoring, training
from needscope.learning.scoring import SCORED, score_posts
from needscope.learning.store import ModelStore, Rows
from needscope.learning.training import Materials, train_changed
from needscope.text.tokenizer import TOKENIZED, Tokenizer
from needscope.warehouse.progress import Progress
from needscope.workspace import Workspace

ROW_KEYS = pa.schema(dict.fromkeys(["input_key", "source", "post_id"], pa.string()))
BATCH_ROWS = 5_000
# Training and loading import scikit-learn and torch as they go. Two of dbt's threads that import one package at once
# can be handed each other's unfinished modules.
_IMPORTING = Lock()
# Pairs some posts with their results.
Work = Callable[[pa.Table], list[tuple[pa.Table, pa.Table]]]


def rows(relation: Relation) -> Rows:
    return list(relation.to_arrow_table().to_pylist())


def not_yet_in(dbt: Any, session: Any, inputs: Relation) -> Relation:
    """The inputs whose `input_key` the running incremental model's own table lacks."""
    if not dbt.is_incremental:
        return inputs
    return inputs.join(session.sql(f"select input_key from {dbt.this}"), "input_key", how="anti")


def tokenize(posts: Relation, vocabulary: Relation) -> pa.RecordBatchReader:
    tokenizer = Tokenizer(rows(vocabulary))
    return _streamed(posts, lambda batch: [(batch, tokenizer.tokenize(batch))], TOKENIZED, "tokenized")


def train(
    posts: Relation,
    user_labels: Relation,
    tasks: Relation,
    task_labels: Relation,
    cues: Relation,
    starter_examples: Relation,
    vocabulary: Relation,
    options: Relation,
) -> pa.Table:
    labels = user_labels.filter("is_own")
    needed = posts.filter("in_sample").union(posts.filter("not in_sample").join(labels, "source, post_id", how="semi"))
    materials = Materials(
        needed.order("first_batch, position, post_id").to_arrow_table(),
        rows(labels),
        rows(tasks),
        rows(task_labels),
        rows(cues),
        rows(starter_examples),
        lambda: Tokenizer(rows(vocabulary)),
        rows(options)[0]["seed"],
    )
    progress = Progress()
    with _IMPORTING:
        return train_changed(materials, _store("classifiers"), progress.announce, progress.step)


def score(posts: Relation) -> pa.RecordBatchReader:
    return _streamed(posts, _by_model(_store("classifiers"), score_posts), SCORED, "scored")


def train_influence(exchanges: Relation, examples: Relation, vocabulary: Relation, options: Relation) -> pa.Table:
    materials = _influence_materials(exchanges, examples, vocabulary, options)
    has_exchanges = bool(exchanges.select("post_id").limit(1).fetchall())
    with _IMPORTING:
        return training.train_changed(materials if has_exchanges else None, _store("influence"), Progress().announce)


def score_exchanges(exchanges: Relation, vocabulary: Relation) -> pa.RecordBatchReader:
    work = partial(scoring.score_exchanges, tokenizer=Tokenizer(rows(vocabulary)))
    return _streamed(exchanges, _by_model(_store("influence"), work), scoring.EXCHANGES_SCORED, "read")


def compare_methods(
    task: str, encoder: str, exchanges: Relation, examples: Relation, vocabulary: Relation, options: Relation
) -> pa.Table:
    """dbt wraps a Python model's error in a traceback. So a user's error is returned, for a hook to raise in SQL."""
    with _IMPORTING:
        from needscope.influence.paper.comparison import COMPARED, compare

        try:
            if task != "influence":
                raise NeedscopeError(f"There is no comparison for {task}. Give compare: influence.")
            materials = _influence_materials(exchanges, examples, vocabulary, options)
            found = compare(materials, encoder, Progress().announce)
        except NeedscopeError as error:
            found = [{"fault": str(error)}]
    return pa.Table.from_pylist(found, COMPARED.append(pa.field("fault", pa.string())))


def _influence_materials(
    exchanges: Relation, examples: Relation, vocabulary: Relation, options: Relation
) -> training.Materials:
    needed = exchanges.filter("in_sample or is_relevant is not null or is_influence is not null")
    return training.Materials(
        needed.order("first_batch, position, post_id").to_arrow_table(),
        rows(examples),
        Tokenizer(rows(vocabulary)),
        rows(options)[0]["seed"],
    )


def _store(kind: str) -> ModelStore:
    return ModelStore(Workspace.current().models / kind)


def _by_model(store: ModelStore, work: Callable[[Any, pa.Table], pa.Table]) -> Work:
    def by_model(batch: pa.Table) -> list[tuple[pa.Table, pa.Table]]:
        parts = {key: batch.filter(pc.field("fingerprint") == key) for key in batch["fingerprint"].unique().to_pylist()}
        with _IMPORTING:
            models = {key: store.model(key) for key in parts}
        return [(part, work(models[key], part)) for key, part in parts.items()]

    return by_model


def _streamed(posts: Relation, work: Work, results: pa.Schema, verb: str) -> pa.RecordBatchReader:
    """The posts' keys are put before their results."""
    schema = pa.unify_schemas([ROW_KEYS, results])
    batches = posts.to_arrow_reader(BATCH_ROWS)

    def finished() -> Iterator[pa.RecordBatch]:
        progress, done = Progress(), 0
        for batch in batches:
            for part, result in work(pa.table(batch)):
                yield from pa.table([*part.select(ROW_KEYS.names).columns, *result.columns], schema=schema).to_batches()
            done += len(batch)
            progress.step(f"{verb} {done:,} posts so far")
        progress.announce(f"{verb} {done:,} posts")

    return pa.RecordBatchReader.from_batches(schema, finished())
