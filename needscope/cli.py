"""The `needscope` command. Each subcommand imports only what it uses, so that it starts quickly."""

import argparse
import io
import os
import sys
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from needscope.errors import NeedscopeError
from needscope.workspace import Workspace

DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "none": ""}


def _pair(text: str) -> tuple[str, str]:
    name, equals, column = text.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"{text} should read NAME=COLUMN")
    return name.strip(), column.strip()


def _delimiter(text: str) -> str:
    if len(text) != 1 and text not in DELIMITER_NAMES:
        raise argparse.ArgumentTypeError("give one character, tab or none")
    return DELIMITER_NAMES.get(text, text)


def _add_import_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="CSV, TSV, Excel, JSON, JSON Lines or Parquet")
    add("--source", required=True, metavar="NAME", help="the forum or collection; ids are unique within it")
    add(
        "--map",
        action="append",
        default=[],
        type=_pair,
        metavar="FIELD=COLUMN",
        help="the column that holds a field",
    )
    add(
        "--label",
        action="append",
        default=[],
        type=_pair,
        metavar="TASK=COLUMN",
        help="a column of labels, or 0/1 columns as A,B,C or 'prefix_*'",
    )
    add("--labeller", default="user", metavar="NAME", help="who gave the labels")
    add("--random-sample", action="store_true", help="record that the labelled posts were drawn at random")
    add("--no-header", action="store_true", help="the first row is data; columns are called 1, 2, 3 and so on")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", help="instead of the detected one, such as gb18030")
    add(
        "--delimiter",
        type=_delimiter,
        help="instead of the detected one: a character, tab, or none for a post a line",
    )
    add("--id-prefix", default="", metavar="TEXT", help="put before each id, for files that reuse ids")
    parser.set_defaults(run=_import, date_order=None, replace=False)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="needscope",
        description="What patients with each disease need, from health forums. "
        "Data lives in the folder that NEEDSCOPE_HOME names, by default ./workspace.",
    )
    parser.add_argument("--version", action="version", version=version("needscope"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    posts = commands.add_parser("import", help="import posts from files")
    _add_import_arguments(posts)
    posts.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read dates such as 03/04/2020")
    posts.add_argument("--replace", action="store_true", help="let unrelated texts replace posts with their ids")
    labels = commands.add_parser("labels", help="import labels").add_subparsers(required=True, metavar="ACTION")
    _add_import_arguments(labels.add_parser("import", help="import labels for posts that are already imported"))
    build = commands.add_parser("build", add_help=False, help="run dbt build, with any of its options")
    build.set_defaults(run=_build)
    sql = commands.add_parser("sql", help="query the warehouse, read-only")
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--format", choices=["table", "csv", "json"], default="table", help="json is an object a line")
    sql.set_defaults(run=_sql)
    return parser


def _import(arguments: argparse.Namespace) -> None:
    from needscope.intake.columns import LABEL_FIELDS, POST_FIELDS, ColumnFinder
    from needscope.intake.importing import import_tables
    from needscope.intake.label_import import add_labels
    from needscope.intake.pending import ImportOptions
    from needscope.intake.post_import import add_posts
    from needscope.intake.tables import ReadOptions, read_table
    from needscope.settings import identifier

    fields, add = (POST_FIELDS, add_posts) if arguments.command == "import" else (LABEL_FIELDS, add_labels)
    label_columns = defaultdict(list)
    for task, column in arguments.label:
        label_columns[identifier(task)].append(column)
    finder = ColumnFinder(fields, {identifier(name): column for name, column in arguments.map}, label_columns)
    reading = ReadOptions(arguments.encoding, arguments.delimiter, arguments.sheet, arguments.no_header)
    tables = (read_table(path, finder.is_name, reading) for path in arguments.files)
    options = ImportOptions(
        arguments.date_order,
        arguments.id_prefix,
        arguments.replace,
        arguments.labeller,
        arguments.random_sample,
    )
    result = import_tables(Workspace.current(), arguments.source, tables, finder, add, options)
    print(*result.report, sep="\n")
    if not result.usable:
        raise NeedscopeError("Every row of a file was rejected, for the reasons above.")


def _build(arguments: argparse.Namespace) -> None:
    from needscope.warehouse.build import run_build

    run_build(Workspace.current(), arguments.dbt_options)


def _sql(arguments: argparse.Namespace) -> None:
    from needscope.warehouse.query import run_query

    run_query(Workspace.current(), arguments.query, arguments.format, sys.stdout)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack Chinese.
    parser = _parser()
    arguments, unknown = parser.parse_known_args(argv)
    arguments.dbt_options = unknown
    if arguments.dbt_options and arguments.command != "build":
        parser.error(f"unrecognized arguments: {' '.join(arguments.dbt_options)}")
    try:
        arguments.run(arguments)
    except NeedscopeError as error:
        print(f"needscope: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
