"""Each paper's methods beside the default, on the public set that is most like the paper's own."""

import json

import duckdb

from benchmarks.commands import data_folder, empty_workspace, run
from benchmarks.labelled_sets import SETS

COMPARISONS: dict[str, dict[str, object]] = {
    "ichi": {"papers": "topic_identification", "repeats": 3},
    "health_questions": {"papers": "lay_requests", "folds": 5},
    "haodf": {"papers": "multilevel_gcn", "folds": 5, "sample": 3000},
}
QUERIES = (
    "select task, method, accuracy, macro_precision, macro_recall, macro_f1 from marts.method_comparison",
    # One category of the health questions has a single post.
    "select method, avg(precision), avg(recall), avg(f1) from marts.method_comparison_labels where post_count > 1 "
    "group by method order by 4 desc",
    "select task, method, other_method, difference, p_value, corrected_p_value from marts.method_comparison_tests "
    "where metric = 'accuracy' and method ^@ 'fs' and (method[:3] = other_method[:3] or method[4:] = other_method[4:])",
)


def main() -> None:
    for name, variables in COMPARISONS.items():
        with empty_workspace() as workspace:
            SETS[name].load(workspace, data_folder())
            request = json.dumps(variables | {"compare": SETS[name].tasks[-1]})
            print(f"{name}: {run('dbt', 'build', '--select', '+tag:comparison', '--vars', request).seconds:.0f} s")
            with duckdb.connect(workspace.warehouse, read_only=True) as connection:
                for query in QUERIES:
                    print(connection.sql(query).df().round(4).to_string(index=False), flush=True)


if __name__ == "__main__":
    main()
