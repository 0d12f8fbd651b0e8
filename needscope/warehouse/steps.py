"""What the dbt Python models do: hand the warehouse's tables to the library, and return Arrow."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from needscope.learning.scoring import SCORED, Scorer
from needscope.learning.training import Materials, Rows, train_changed
from needscope.text.tokenizer import TOKENIZED, Tokenizer
from needscope.warehouse.progress import Progress
from needscope.workspace import Workspace

ROW_KEYS = pa.schema(dict.fromkeys(["input_key", "source", "post_id"], pa.string()))
BATCH_ROWS = 5_000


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
    return train_changed(materials, Workspace.current().models, progress.announce, progress.step)


def score(posts: Relation) -> pa.RecordBatchReader:
    scorer = Scorer(Workspace.current().models)

    def by_classifier(batch: pa.Table) -> list[tuple[pa.Table, pa.Table]]:
        parts = {key: batch.filter(pc.field("fingerprint") == key) for key in batch["fingerprint"].unique().to_pylist()}
        return [(part, scorer.score(key, part)) for key, part in parts.items()]

    return _streamed(posts, by_classifier, SCORED, "scored")


def _streamed(
    posts: Relation,
    work: Callable[[pa.Table], list[tuple[pa.Table, pa.Table]]],
    results: pa.Schema,
    verb: str,
) -> pa.RecordBatchReader:
    """`work` pairs some posts with their results; the posts' keys are put before those."""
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
