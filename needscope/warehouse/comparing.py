"""What the dbt Python models of the method comparison do."""

import json
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyRelation as Relation

from needscope.comparison.request import COMPARED, Request
from needscope.errors import NeedscopeError
from needscope.settings import Settings
from needscope.warehouse.progress import Progress
from needscope.warehouse.steps import BATCH_ROWS, IMPORTING, classifier_materials, influence_materials, rows
from needscope.workspace import Workspace


def compare_methods(variables: str, **tables: Relation) -> pa.Table:
    """dbt wraps a Python model's error in a traceback. So a user's error is returned, for a hook to raise in SQL."""
    try:
        with IMPORTING:
            found = iter(_predictions(Request.of(json.loads(variables)), **tables))
            batches = iter(lambda: list(islice(found, BATCH_ROWS)), [])
            return pa.Table.from_batches([pa.RecordBatch.from_pylist(batch, COMPARED) for batch in batches], COMPARED)
    except NeedscopeError as error:
        return pa.Table.from_pylist([{"fault": str(error)}], COMPARED)


def _predictions(
    request: Request, exchanges: Relation, examples: Relation, sentiment: Relation, **tables: Relation
) -> Iterable[dict[str, Any]]:
    from needscope.comparison import running
    from needscope.comparison.lexicons import load_lexicons
    from needscope.influence.paper import comparison

    announce, workspace = Progress().announce, Workspace.current()
    if request.task in ("influence", "relevant"):
        materials = influence_materials(exchanges, examples, tables["vocabulary"], tables["options"])
        return comparison.compare(materials, request.encoder, announce)
    files = {name: path and workspace.root / path.expanduser() for name, path in Settings.load(workspace).comparison}
    lexicons = partial(load_lexicons, rows(tables["vocabulary"]), rows(sentiment), files)
    return running.compare(request, classifier_materials(**tables), lexicons, announce)


def weigh_differences(figures: Relation) -> pa.Table:
    with IMPORTING:
        from needscope.comparison.significance import paired_tests

    return paired_tests(rows(figures))
