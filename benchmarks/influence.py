"""The method comparison on the study's labelled triples. A second argument names a BERT to compare as well."""

import json
import sys

import duckdb
import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.commands import data_folder, empty_workspace, run

POSTS = {"body": "initial_post", "answer": "reply_post", "response": "initial_author_reply"}
PREDICTIONS = """
    select model, list(probability order by position) from intermediate.int_compared_predictions
    inner join raw.posts using (source, post_id)
    where task = 'influence' group by model, seed
"""


def main() -> None:
    encoder = sys.argv.pop() if len(sys.argv) == 3 else ""
    path = data_folder() / "influence" / "influence_data.csv"
    with empty_workspace() as workspace:
        columns = [word for field, column in POSTS.items() for word in ("--map", f"{field}={column}")]
        labels = ["--label", "influence=label", "--label", "relevant=AB,BC"]
        run("needscope", "import", path, "--source", "study", *columns, *labels)
        variables = json.dumps({"compare": "influence", "encoder": encoder})
        print(f"{run('dbt', 'build', '--select', '+method_comparison', '--vars', variables).seconds:.0f} s")
        with duckdb.connect(workspace.warehouse, read_only=True) as connection:
            print(connection.sql("from marts.method_comparison").df().round(3).to_string(index=False))
            predictions = connection.execute(PREDICTIONS).fetchall()

    # The import stores a repeated row once. Here each row of the file counts, with its triple's prediction.
    study = pd.read_csv(path)
    triple = study.groupby(["thread_id", *POSTS.values()], sort=False).ngroup().to_numpy()
    print(f"All {len(study)} rows: ROC AUC, PR AUC")
    for method in sorted({name for name, _ in predictions}):
        seeds = [np.array(scores)[triple] for name, scores in predictions if name == method]
        areas = [
            [area(study["label"], scores) for area in (roc_auc_score, average_precision_score)] for scores in seeds
        ]
        print(method, *np.mean(areas, axis=0).round(3))


if __name__ == "__main__":
    main()
