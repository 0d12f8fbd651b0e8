"""Triples of the diabetes threads with and without their reply links, and the time that large threads take."""

import csv
import json
import sys
import time
from collections.abc import Callable

import duckdb

from benchmarks.commands import data_folder, empty_workspace, run
from needscope.workspace import Workspace

TREE_MODELS = ("int_inferred_parents", "int_reply_links", "reply_trees", "thread_triples")


def build(workspace: Workspace, **sources: list[dict[str, str]]) -> dict[str, float]:
    """The seconds that each node of a whole build took."""
    for source, rows in sources.items():
        with (path := workspace.root / f"{source}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        run("needscope", "import", path, "--source", source)
    run("dbt", "build")
    results = json.loads((workspace.root / "target" / "run_results.json").read_bytes())["results"]
    return {result["unique_id"].rpartition(".")[2]: result["execution_time"] for result in results}


def accuracy(rows: list[dict[str, str]]) -> None:
    # The file lists each reply under its parent, so the flat copy is put in order of time.
    flat = sorted((row | {"parent_id": ""} for row in rows), key=lambda row: row["posted_at"])
    with empty_workspace() as workspace:
        build(workspace, tree=rows, flat=flat)
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            query = "select source, ascii(md5(thread_id)) % 2, thread_id, reply_post_id, response_post_id"
            triples = connection.execute(f"{query} from marts.thread_triples").fetchall()
    given = [triple for triple in triples if triple[0] == "tree"]
    print(f"{len(given)} triples in {len({triple[2] for triple in given})} threads")
    for name, halves in (("all threads", (0, 1)), ("the half that set the weights", (0,)), ("the other half", (1,))):
        true, inferred = (
            {row[2:] for row in triples if row[0] == key and row[1] in halves} for key in ("tree", "flat")
        )
        print(f"inferred, {name}: F1 {2 * len(true & inferred) / (len(true) + len(inferred)):.3f}")


def shapes(rows: list[dict[str, str]]) -> None:
    parents: dict[str, tuple[int, Callable[[int], object]]] = {
        "wide": (10_000, lambda number: 1),
        "wide and flat": (10_000, lambda number: ""),
        "wide, each answered": (10_000, lambda number: number - 1 if number % 2 else 1),
        "deep": (1_000, lambda number: number - 1),
    }
    for name, (size, parent) in parents.items():
        for count in (size, 4 * size):
            thread = [
                {"post_id": f"{number}", "thread_id": "1", "parent_id": f"{parent(number)}" * (number > 1)}
                | {
                    "author": f"member_{1 if number % 2 and 'answered' in name else number % 50}",
                    "body": rows[number % len(rows)]["body"],
                }
                for number in range(1, count + 1)
            ]
            with empty_workspace() as workspace:
                seconds = build(workspace, one=thread)
            trees = sum(seconds[model] for model in TREE_MODELS)
            print(f"{name}, {count:,} posts: trees and triples {trees:.2f} s, all nodes {sum(seconds.values()):.1f} s")


def walk(connection: duckdb.DuckDBPyConnection) -> int:
    """The peer: Definition 1 as a loop over the same table."""
    columns = "post_id, parent_id, author_key, is_opener, is_blank"
    posts = {
        row[0]: row for row in connection.execute(f"select {columns} from intermediate.int_reply_links").fetchall()
    }
    triples = []
    for response in posts.values():
        reply = posts.get(response[1])
        opener = reply and posts.get(reply[1])
        is_asker = reply and opener and opener[3] and opener[2] and reply[2] != opener[2] == response[2]
        if reply and opener and is_asker and not (reply[4] or response[4]):
            triples.append((opener[0], reply[0], response[0]))
    return len(triples)


def million(rows: list[dict[str, str]]) -> None:
    """The diabetes threads' links, copied up to a million posts."""
    with empty_workspace() as workspace:
        build(workspace, tree=rows)
        ids = ", ".join(f"copy || '.' || {name} as {name}" for name in ("thread_id", "post_id", "parent_id"))
        with duckdb.connect(workspace.warehouse) as connection:
            connection.execute(
                f"create or replace table intermediate.int_reply_links as select links.* replace ({ids}) "
                f"from range({1_000_000 // len(rows) + 1}) as copies (copy), intermediate.int_reply_links as links"
            )
            start = time.perf_counter()
            count = walk(connection)
            peer = time.perf_counter() - start
        run("dbt", "run", "--select", "thread_triples")
        results = json.loads((workspace.root / "target" / "run_results.json").read_bytes())["results"]
        seconds = next(result["execution_time"] for result in results if "thread_triples" in result["unique_id"])
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            if connection.execute("select count(*) from marts.thread_triples").fetchall() != [(count,)]:
                sys.exit("The walk and the model disagree.")
    print(f"a million posts, {count:,} triples: {seconds:.2f} s against {peer:.2f} s, a ratio of {seconds / peer:.2f}")


if __name__ == "__main__":
    with (data_folder() / "threads" / "diabetes.csv").open(encoding="utf-8", newline="") as diabetes:
        posts = list(csv.DictReader(diabetes))
    for measure in (accuracy, shapes, million):
        measure(posts)
