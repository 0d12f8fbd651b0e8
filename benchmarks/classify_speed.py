"""`needscope classify` against jieba with the baseline SVM in bulk, and against torch-geometric's import for one."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

import needscope
from benchmarks import baselines
from benchmarks.commands import data_folder, empty_workspace, run
from benchmarks.labelled_sets import SETS

ROUNDS = 3


def timed(sides: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The sides take turns, so that a busy spell of the machine falls on all."""
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(ROUNDS):
        for name, work in sides.items():
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return {name: median(times) for name, times in seconds.items()}


def main() -> None:
    data, command = data_folder(), [str(Path(sys.executable).with_name("needscope")), "classify"]
    training = pd.DataFrame(json.loads((data / "kuake_qic" / "KUAKE-QIC_train.json").read_bytes()))
    peer = baselines.svm(is_chinese=True).fit(training["query"], training["label"])
    long = pd.read_csv(data / "haodf" / "data_train.csv")["content"].str.replace(r"\s+", " ", regex=True).tolist()
    with empty_workspace() as workspace:
        SETS["kuake"].load(workspace, data)
        run("dbt", "build")
        for name, texts in {"Haodf": long, "KUAKE-QIC": training["query"].tolist() * 3}.items():
            piped = partial(subprocess.run, input="\n".join(texts).encode(), stdout=subprocess.DEVNULL, check=True)
            seconds = timed(
                {
                    "peer": partial(peer.predict, texts),
                    "function, one task": partial(needscope.classify, texts, tasks=["intent"]),
                    "function, every task": partial(needscope.classify, texts),
                    "command, one task": partial(piped, [*command, "--task", "intent"]),
                    "command, every task": partial(piped, command),
                }
            )
            for side, own in seconds.items():
                print(
                    f"{name}, {side}: {len(texts) / own:,.0f} posts a second, {seconds['peer'] / own:.2f} of the peer's"
                )
        print(
            timed(
                {
                    "one text": lambda: run("needscope", "classify", "高血压吃什么药好？"),
                    "import torch_geometric": lambda: run("python", "-c", "import torch_geometric"),
                }
            )
        )


if __name__ == "__main__":
    main()
