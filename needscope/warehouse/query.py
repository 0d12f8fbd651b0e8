"""Runs a user's query on the warehouse and prints its result."""

import csv
import json
import shutil
from itertools import chain
from typing import Any, Literal, TextIO

import duckdb

from needscope.errors import NeedscopeError
from needscope.workspace import Workspace

Format = Literal["table", "csv", "json"]

TABLE_ROWS = 1000


def run_query(workspace: Workspace, query: str, format: Format, out: TextIO) -> None:
    if _is_behind(workspace):  # After a crawl that was killed, or an import during a build.
        from needscope.warehouse.raw import load_when_free

        load_when_free(workspace)
    if not workspace.warehouse.exists():
        raise NeedscopeError(f"{workspace.root} has no warehouse yet. Run `needscope build`, or set NEEDSCOPE_HOME.")
    try:
        connection = duckdb.connect(workspace.warehouse, read_only=True)
    except duckdb.IOException as error:
        raise NeedscopeError(f"The warehouse cannot be opened; a build or an import may be using it. {error}") from None
    try:
        with connection:
            if format != "table":
                _export(connection.execute(query), format, out)
            elif (result := connection.sql(query)) is not None:
                # Wide enough that no column is left out, which matters more than lines that wrap.
                width = max(shutil.get_terminal_size().columns, 30 * len(result.columns)) if out.isatty() else 10_000
                result.show(max_rows=TABLE_ROWS, max_width=width)
    except duckdb.Error as error:
        unbuilt = isinstance(error, duckdb.CatalogException) and "marts" in query.lower()
        raise NeedscopeError(f"{error}" + "\nThe marts are made by `needscope build`." * unbuilt) from None


def _is_behind(workspace: Workspace) -> bool:
    landed = len(workspace.batch_names())
    try:
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            return landed > len(connection.sql("from raw.batches where batch_id not like 'demo-%'").fetchall())
    except duckdb.Error:
        return bool(landed)


def _export(cursor: duckdb.DuckDBPyConnection, format: Format, out: TextIO) -> None:
    names = [column[0] for column in cursor.description or []]
    rows = chain.from_iterable(iter(lambda: cursor.fetchmany(10_000), []))
    if format == "csv":
        csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in chain([names], rows))
    else:
        for row in rows:
            print(json.dumps(dict(zip(names, row, strict=True)), ensure_ascii=False, default=str), file=out)


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return "'" + value if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
