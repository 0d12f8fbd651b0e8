"""Loads `needscope.yml` and the vocabulary files that it names into the `settings` schema, for SQL to read."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from needscope.decoding import read_text
from needscope.errors import NeedscopeError
from needscope.fingerprints import code_fingerprint
from needscope.intake.tables import ReadOptions, read_table
from needscope.names import identifier
from needscope.settings import Settings
from needscope.text.forms import plain_forms
from needscope.workspace import Workspace, read_seed


def load_settings(connection: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    settings = Settings.load(workspace)
    options = {
        "segmenter": settings.text.segmenter,
        "tokenizer_code": code_fingerprint("text", "rjieba", "jieba", "pystemmer"),
        **settings.training.model_dump(),
        "cutoffs": json.dumps(settings.cutoffs, sort_keys=True),
    }
    tasks = [{"task": name, **task.model_dump()} for name, task in settings.tasks.items()]
    texts = pa.schema([(name, pa.string()) for name in ("kind", "term", "value")])
    diseases = pa.schema([(name, pa.string()) for name in read_seed("diseases")[0]])
    files = [workspace.root / path for path in settings.text.diseases]
    tables = {
        "options": pa.Table.from_pylist([options]),
        "task_settings": pa.Table.from_pylist(tasks),
        "user_words": pa.Table.from_pylist(list(_words(workspace.root, settings)), texts),
        "user_diseases": pa.Table.from_pylist(_diseases(files, diseases.names), diseases),
    }
    connection.execute("create schema if not exists settings")
    for name, table in tables.items():
        connection.register("arriving", table)
        connection.execute(f"create or replace table settings.{name} as from arriving")
    connection.unregister("arriving")


def _lines(root: Path, paths: list[Path]) -> Iterator[str]:
    for path in paths:
        lines = (line.strip() for line in plain_forms(read_text(root / path)[0]).lower().splitlines())
        yield from (line for line in lines if line and not line.startswith("#"))


def _words(root: Path, settings: Settings) -> Iterator[dict[str, str]]:
    for line in _lines(root, settings.text.dictionaries):
        # jieba's format adds a frequency and a part of speech. Neither is needed to keep a word whole.
        yield {"kind": "word", "term": re.split(r"[\s,;]", line)[0].strip('"')}
    for line in _lines(root, settings.text.stop_words):
        yield {"kind": "stop_word", "term": line}
    for line in _lines(root, settings.text.synonyms):
        word, *others = (part.strip(' "') for part in re.split(r"[,;|\t、=]", line))
        if not any(others):
            raise NeedscopeError(f"The synonym line '{line}' has one term. Separate its terms with commas.")
        yield from ({"kind": "synonym", "term": other, "value": word} for other in others if other)


def _diseases(paths: list[Path], columns: list[str]) -> list[dict[str, str | None]]:
    built_in = {row["disease"] for row in read_seed("diseases")}
    groups = [row["label"] for row in read_seed("task_labels") if row["task"] == "disease_group"]
    diseases: list[dict[str, str | None]] = []
    for path in paths:
        table = read_table(path, lambda cell: identifier(cell) in columns, ReadOptions())
        header = [identifier(name) for name in table.header]
        if "disease" not in header or len(set(header) & set(columns)) < 2:
            raise NeedscopeError(f"{path}: the columns must be disease and any of {', '.join(columns[1:])}.")
        for row in table.rows:
            fields = {name: plain_forms(cell) for name, cell in zip(header, row.cells, strict=False)}
            for name in ("disease", "disease_group", "broader"):
                fields[name] = identifier(fields.get(name, ""))
            fault = row.fault or (None if fields["disease"] else "the disease has no id")
            if fields["disease_group"] not in groups and (fields["disease_group"] or fields["disease"] not in built_in):
                fault = fault or f"disease_group must be one of {', '.join(groups)}"
            if fault:
                raise NeedscopeError(f"{path}, row {row.number}: {fault}.")
            diseases.append({name: value or None for name, value in fields.items()})
    return diseases
