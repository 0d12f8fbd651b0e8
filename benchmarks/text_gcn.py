"""The Qiuyi graph's size, the time of an epoch beside `GCNConv`, and accuracy on R8 and MR."""

import time
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.commands import data_folder
from benchmarks.paper_script import PlainGCN, read_documents
from needscope.learning.gcn_network import Level, Trainer, csr_tensor
from needscope.learning.targets import UNLABELLED
from needscope.learning.text_gcn import TextGCN
from needscope.learning.text_graph import TextGraph

PUBLISHED = {"R8": 0.9707, "mr": 0.7674}


def graph_and_epoch(folder: Path) -> None:
    documents = read_documents(folder)
    adjacency = TextGraph().fit_transform(documents)
    nodes, edges = adjacency.shape[0], adjacency.nnz
    print(f"Qiuyi graph: {nodes:,} nodes ({nodes / 25_590 - 1:+.1%}), {edges:,} edges ({edges / 1_806_090 - 1:+.1%})")

    peer = PlainGCN(csr_tensor(adjacency), len(documents))
    weight = np.ones(len(documents))
    levels = [
        Level(np.eye(size, dtype=np.float32)[labels.numpy()], weight, weight, parent, multi_label=False)
        for size, labels, parent in ((4, peer.groups, None), (8, peer.needs, 0))
    ]
    trainer = Trainer(adjacency, levels, width=300, dropout=0.3, learning_rate=0.01, seed=0)
    seconds: dict[str, list[float]] = {"GCNConv": [], "needscope": []}
    for _ in range(4):
        for name, epoch in (("GCNConv", peer.epoch), ("needscope", lambda: trainer.epoch(lambda loss: None))):
            for _ in range(10):
                start = time.perf_counter()
                epoch()
                seconds[name].append(time.perf_counter() - start)
    theirs, ours = (median(times) for times in seconds.values())
    print(
        f"epoch: GCNConv {theirs * 1000:.0f} ms, needscope {ours * 1000:.0f} ms with validation: {theirs / ours:.1f}x"
    )


def accuracy(folder: Path, name: str) -> None:
    """As published, the test documents are unlabelled nodes of the graph. Then they are kept out of it too."""
    documents = [line.split() for line in (folder / f"{name}.clean.txt").read_text(encoding="utf-8").splitlines()]
    _, split, labels = zip(
        *(line.split("\t") for line in (folder / f"{name}.split.txt").read_text().splitlines()), strict=True
    )
    y, is_test = np.unique(labels, return_inverse=True)[1], np.array(split) == "test"
    for setting, nodes in (
        ("in the graph", np.arange(len(y))),
        ("outside the graph", np.flatnonzero(~is_test)),
    ):
        scores = []
        for seed in range(3):
            model = TextGCN(random_state=seed)
            model.fit([documents[node] for node in nodes], [np.where(is_test, UNLABELLED, y)[nodes]])
            predicted = model.classes_[0][model.predict_proba(documents)[0].argmax(axis=1)]
            scores.append(float((predicted == y)[is_test].mean()))
        seeds = ", ".join(f"{score:.4f}" for score in scores)
        print(f"{name}, test documents {setting}: {mean(scores):.4f} ({seeds}); published {PUBLISHED[name]}")


if __name__ == "__main__":
    graph_and_epoch(data_folder() / "qiuyi")
    for corpus in PUBLISHED:
        accuracy(data_folder() / "text_gcn", corpus)
