"""The `needscope` command. Each subcommand imports only what it uses, so that it starts quickly."""

import argparse
import io
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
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


def _encoding(name: str) -> str:
    from needscope.decoding import checked_encoding

    try:
        return checked_encoding(name)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("give a date as 2020-03-04, or a time as 2020-03-04T15:30") from None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def _add_import_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a table, or for posts a saved page, response or dump")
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
    add("--encoding", type=_encoding, help="instead of the detected one, such as gb18030")
    add(
        "--delimiter",
        type=_delimiter,
        help="instead of the detected one: a character, tab, or none for a post a line",
    )
    add("--id-prefix", default="", metavar="TEXT", help="put before each id, for files that reuse ids")
    parser.set_defaults(run=_import, date_order=None, replace=False, saved_at=None, subreddit=[])


def _add_crawl_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("url", metavar="URL", help="a forum's front page, a board or a thread")
    add("--source", metavar="NAME", help="the name to store the posts under; required unless previewing")
    add("--preview", action="store_true", help="show what this one page holds, and store nothing")
    add("--max-pages", type=_positive, metavar="N", help="stop after this many; the next run goes on (default 100,000)")
    add(
        "--delay",
        type=float,
        metavar="SECONDS",
        help="the least pause between requests (default 1; 0 on your own machine)",
    )
    add("--full", action="store_true", help="fetch every thread again, also those that seem unchanged")
    parser.set_defaults(run=_crawl)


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
    posts.add_argument(
        "--saved-at", type=_moment, metavar="DATE", help="when pages were saved; by default the file's time"
    )
    posts.add_argument(
        "--subreddit",
        action="append",
        type=lambda name: name.strip("/").removeprefix("r/"),
        default=[],
        metavar="NAME",
        help="keep only these of a Reddit file",
    )
    _add_crawl_arguments(commands.add_parser("crawl", help="fetch a forum, a board or a thread"))
    labels = commands.add_parser("labels", help="import labels").add_subparsers(required=True, metavar="ACTION")
    _add_import_arguments(labels.add_parser("import", help="import labels for posts that are already imported"))
    build = commands.add_parser("build", add_help=False, help="run dbt build, with any of its options")
    build.set_defaults(run=_build)
    classify = commands.add_parser("classify", help="classify a text with the models of the latest build")
    classify.add_argument("text", nargs="*", metavar="TEXT", help="without it, each line of standard input is a text")
    classify.add_argument(
        "--format", choices=["text", "json"], help="json is an object a line, and the default for standard input"
    )
    classify.add_argument("--task", action="append", default=[], help="only this task; it can be repeated")
    classify.set_defaults(run=_classify)
    sql = commands.add_parser("sql", help="query the warehouse, read-only")
    sql.add_argument("query", metavar="QUERY")
    sql.add_argument("--format", choices=["table", "csv", "json"], default="table", help="json is an object a line")
    sql.set_defaults(run=_sql)
    return parser


def _import(arguments: argparse.Namespace) -> None:
    from needscope.forums.extraction import Extractor
    from needscope.intake.columns import LABEL_FIELDS, POST_FIELDS, ColumnFinder
    from needscope.intake.importing import Importer
    from needscope.intake.label_import import add_labels
    from needscope.intake.pending import ImportOptions
    from needscope.intake.post_import import add_posts
    from needscope.intake.saved import SavedReader
    from needscope.intake.tables import ReadOptions, Table, read_table
    from needscope.names import identifier

    fields, add = (POST_FIELDS, add_posts) if arguments.command == "import" else (LABEL_FIELDS, add_labels)
    label_columns = defaultdict(list)
    for task, column in arguments.label:
        label_columns[identifier(task)].append(column)
    finder = ColumnFinder(fields, {identifier(name): column for name, column in arguments.map}, label_columns)
    options = ImportOptions(
        arguments.date_order, arguments.id_prefix, arguments.replace, arguments.labeller, arguments.random_sample
    )
    importer = Importer(Workspace.current(), arguments.source, options)
    extractor = Extractor(importer.settings.sites, arguments.date_order)
    saved = SavedReader(extractor, importer.key.digest, arguments.encoding, arguments.saved_at, arguments.subreddit)
    reading = ReadOptions(arguments.encoding, arguments.delimiter, arguments.sheet, arguments.no_header)
    names_columns = add is add_labels or arguments.map or arguments.label

    def tables(path: Path) -> Iterable[Table]:
        return (not names_columns and saved.tables(path)) or [read_table(path, finder.is_name, reading)]

    try:
        accounts = importer.land((table for path in arguments.files for table in tables(path)), finder, add)
    except NeedscopeError as error:
        kept = " The parts of the dump before that point have landed, and a second import adds only the rest."
        raise NeedscopeError(f"{error}{kept * bool(importer.landed)}") from None
    report = [line for account in accounts for line in account.lines(importer.settings.tasks)]
    print(*report, *["Nothing is new."] * (not importer.landed), *importer.load(), sep="\n")
    if unusable := [account.name for account in accounts if not account.is_usable]:
        others = f" and {len(unusable) - 1:,} more" * (len(unusable) > 1)
        raise NeedscopeError(f"{unusable[0]}{others} gave nothing to import, for the reasons above.")


def _crawl(arguments: argparse.Namespace) -> None:
    from needscope_crawler.command import run_crawl

    if not (arguments.source or arguments.preview):
        raise NeedscopeError("Add --source NAME, the name to store the posts under.")
    run_crawl({name: getattr(arguments, name) for name in ("url", "source", "preview", "max_pages", "delay", "full")})


def _build(arguments: argparse.Namespace) -> None:
    from needscope.warehouse.build import run_build

    run_build(Workspace.current(), arguments.dbt_options)


def _classify(arguments: argparse.Namespace) -> None:
    from needscope.classifying.command import run_classify

    run_classify(
        " ".join(arguments.text) if arguments.text not in ([], ["-"]) else None, arguments.task, arguments.format
    )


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
