"""The import of files or records: all of it lands as one batch, or none of it does."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from needscope.intake.columns import ColumnFinder, Columns
from needscope.intake.landing import Landing
from needscope.intake.pending import ImportOptions, Outcome, PendingBatch
from needscope.intake.privacy import kind_of_column
from needscope.intake.tables import Table
from needscope.settings import Settings
from needscope.warehouse.raw import load_when_free
from needscope.workspace import Workspace

# `add_posts` or `add_labels`.
Adder = Callable[[PendingBatch, Table, Columns], Outcome]


@dataclass(frozen=True)
class ImportResult:
    report: list[str]
    # False when every row of some table was rejected.
    usable: bool


def import_tables(
    workspace: Workspace,
    source: str,
    tables: Iterable[Table],
    finder: ColumnFinder,
    add: Adder,
    options: ImportOptions,
) -> ImportResult:
    settings = Settings.load(workspace)
    landing = Landing(workspace)
    report: list[str] = []
    usable = True
    with landing.locked():
        batch = PendingBatch(landing, landing.key(), settings, source, options)
        for table in tables:
            columns = finder.find(table)
            outcome = add(batch, table, columns)
            report += _account(table, columns, outcome, settings)
            usable &= bool(outcome.posts or outcome.tasks or not outcome.rejected)
        if not batch.land():
            report.append("Nothing is new.")
    if not load_when_free(workspace):
        report.append("The warehouse is in use. The import is safe in landing/, and the next build loads it.")
    return ImportResult(report, usable)


def _account(table: Table, columns: Columns, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """Counts, column names and row numbers, never a post's text."""
    yield f"{table.name}: {len(table.rows):,} rows" + (f" ({', '.join(table.notes)})" if table.notes else "")
    yield f"  columns: {columns.describe(table.header)}"
    if columns.attributes and outcome.posts:
        treatments = {"contact": " (masked)", "person": " (pseudonymised)", "maybe person": " (names pseudonymised)"}
        kept = (name + treatments.get(kind_of_column(name), "") for name in columns.attributes)
        yield f"  kept as attributes: {', '.join(kept)}"
    for name, counts in (("posts", outcome.posts), ("labels", outcome.labels)):
        if counts:
            yield f"  {name}: {_counted(counts)}"
    if outcome.undated:
        yield f"  no date could be read in {_rows(outcome.undated)}; the text is kept in posted_at_text"
    by_reason = defaultdict(list)
    for row in outcome.rejected:
        by_reason[row.fault].append(row.number)
    if by_reason:
        yield f"  rejected: {len(outcome.rejected):,}, kept in raw.rejected_rows"
    for reason, numbers in by_reason.items():
        yield f"    {_rows(numbers)}: {reason}"
    for task in sorted(outcome.tasks.keys() - settings.tasks.keys()):
        needs = ", ".join(f"{name}: {value}" for name, value in outcome.tasks[task].items())
        yield f"  {task} is not a task yet. To train it, add `tasks: {{{task}: {{{needs}}}}}` to needscope.yml"


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {state}" for state, count in counts.most_common())


def _rows(numbers: list[int]) -> str:
    listed = ", ".join(map(str, sorted(numbers)[:5]))
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {listed}{more}"
