"""The default classifier through `dbt build`, beside the baselines on the same folds."""

import argparse
import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks import baselines
from benchmarks.commands import empty_workspace, run
from benchmarks.labelled_sets import SETS

HELD_OUT = """
    select concat_ws(' ', title, body) as text, fold, labels, predicted
    from intermediate.int_held_out_predictions inner join raw.posts using (source, post_id)
    where task = ? and model = 'final' order by position
"""
# KUAKE-QIC has a test set, which is imported with its labels as a mere attribute.
TESTED = """
    select body as text, if(origin = 'user', -1, 0) as fold, [coalesce(attributes ->> 'label', label)] as labels,
        [label] as predicted, probability
    from marts.post_labels inner join raw.posts using (source, post_id) where task = ? order by first_batch, position
"""
CALIBRATION = "select task, round(value, 3) from marts.model_metrics where metric = 'calibration_error'"


def measure(name: str, labels: pd.Series, predicted: list[list[str]]) -> float:
    if name == "health_questions":  # Its category C has one row.
        coder = MultiLabelBinarizer().fit([[f"category_{letter}" for letter in "ABDEF"]])
        truth, found = ([[label in own for label in coder.classes_] for own in sets] for sets in (labels, predicted))
        return float(f1_score(truth, found, average="macro"))
    return float(np.mean([list(own) == list(other) for own, other in zip(labels, predicted, strict=True)]))


def baseline(name: str, method: str, rows: pd.DataFrame) -> list[list[str]]:
    """A hierarchy's levels are learned as one joined label."""
    multi_label, coder = name == "health_questions", MultiLabelBinarizer()
    y = coder.fit_transform(rows["labels"]) if multi_label else rows["labels"].str[0].to_numpy()
    predicted = y.copy()
    for fold in range(rows["fold"].max() + 1):
        held_out = (rows["fold"] == fold).to_numpy()
        model = getattr(baselines, method)(name != "ichi", multi_label).fit(rows["text"][~held_out], y[~held_out])
        predicted[held_out] = model.predict(rows["text"][held_out])
    predicted = predicted[rows["fold"] >= 0]
    return list(map(list, coder.inverse_transform(predicted))) if multi_label else [[label] for label in predicted]


def report(name: str, connection: duckdb.DuckDBPyConnection, with_baselines: bool) -> None:
    tasks = SETS[name].tasks
    for task in [" > ".join(tasks)] if name == "haodf" else tasks:
        rows = connection.execute(TESTED if name == "kuake" else HELD_OUT, [task]).df()
        tested = rows[rows["fold"] >= 0]
        figures = {"default": measure(name, tested["labels"], list(tested["predicted"]))}
        if name != "kuake":
            figures["odd rows"] = measure(name, tested["labels"][1::2], list(tested["predicted"][1::2]))
        for method in ("naive_bayes", "svm") * with_baselines:
            figures[method] = measure(name, tested["labels"], baseline(name, method, rows))
        print(f"  {task}, {len(tested):,} posts:", *(f"{key} {value:.3f}" for key, value in figures.items()))
    if name == "kuake":
        gaps = tested["probability"] - (tested["labels"].str[0] == tested["predicted"].str[0])
        error = gaps.groupby((tested["probability"] * 10).astype(int).clip(upper=9)).sum().abs().sum() / len(tested)
        print(f"  calibration error on the test set: {error:.3f}")
    print("  calibration error:", connection.execute(CALIBRATION).fetchall(), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=list(SETS))
    parser.add_argument("--encoder", default="")
    parser.add_argument("--fine-tune", action="store_true")
    arguments = parser.parse_args()
    training = json.dumps({"encoder": arguments.encoder, "fine_tune": arguments.fine_tune})
    for name in arguments.sets:
        with empty_workspace() as workspace:
            SETS[name].load(workspace, arguments.data.absolute(), f"training: {training}")
            build = run("dbt", "build")
            print(f"{name}: built in {build.seconds:.0f} s and {build.peak_gigabytes:.1f} GB")
            with duckdb.connect(workspace.warehouse, read_only=True) as connection:
                report(name, connection, with_baselines=not arguments.encoder)


if __name__ == "__main__":
    main()
