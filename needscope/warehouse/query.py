"""Runs a user's query on the warehouse and prints its result."""

import csv
import json
import shutil
from typing import Any, Literal, TextIO

import duckdb

from needscope.errors import NeedscopeError
from needscope.workspace import Workspace

Format = Literal["table", "csv", "json"]

TABLE_ROWS = 1000


def run_query(workspace: Workspace, query: str, format: Format, out: TextIO) -> None:
    if not workspace.warehouse.exists():
        raise NeedscopeError(
            f"{workspace.root} has no warehouse yet. Run `needscope build`, or set NEEDSCOPE_HOME."
        )
    try:
        connection = duckdb.connect(workspace.warehouse, read_only=True)
    except duckdb.IOException as error:
        raise NeedscopeError(
            f"The warehouse cannot be opened; a build or an import may be using it. {error}"
        ) from None
    try:
        with connection:
            if (result := connection.sql(query)) is not None:
                _write(result, format, out)
    except duckdb.Error as error:
        unbuilt = isinstance(error, duckdb.CatalogException) and "marts" in query.lower()
        raise NeedscopeError(f"{error}" + "\nThe marts are made by `needscope build`." * unbuilt) from None


def _write(result: duckdb.DuckDBPyRelation, format: Format, out: TextIO) -> None:
    if format == "table":
        # Wide enough that no column is left out, which matters more than lines that wrap.
        width = max(shutil.get_terminal_size().columns, 30 * len(result.columns)) if out.isatty() else 10_000
        result.show(max_rows=TABLE_ROWS, max_width=width)
        return
    writer = csv.writer(out, lineterminator="\n")
    if format == "csv":
        writer.writerow(map(_inert, result.columns))
    while rows := result.fetchmany(10_000):
        for row in rows:
            if format == "csv":
                writer.writerow(map(_inert, row))
            else:
                print(
                    json.dumps(dict(zip(result.columns, row, strict=True)), ensure_ascii=False, default=str),
                    file=out,
                )


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return (
        "'" + value
        if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
        else value
    )
