"""The peer: Cheng and Lin's method as one would first write it, with none of needscope's code.

jieba, window counts in a Python loop, and 100 epochs of `GCNConv` on a CSR adjacency. The paper's labels are
not published, so it trains on arbitrary ones, which costs the same.
"""

import csv
import math
import sys
from collections import Counter
from pathlib import Path

import jieba
import torch
from torch_geometric.nn import GCNConv


def read_documents(folder: Path) -> list[list[str]]:
    """The paper's preprocessing: no stop words, numbers or punctuation."""
    stop_words = set((folder / "stopwords.txt").read_text(encoding="utf-8").split())
    with (folder / "train_data.txt").open(encoding="utf-8", newline="") as file:
        texts = [row[0] for row in csv.reader(file)][1:]
    return [[word for word in jieba.cut(text) if word not in stop_words and _has_letter(word)] for text in texts]


def _has_letter(word: str) -> bool:
    return any(character.isalpha() for character in word)


def build_adjacency(documents: list[list[str]]) -> torch.Tensor:
    frequency = Counter(word for document in documents for word in set(document))
    node = {word: len(documents) + number for number, word in enumerate(frequency)}
    size = len(documents) + len(node)
    edges = [(number, number, 1.0) for number in range(size)]
    alone: Counter[int] = Counter()
    together: Counter[tuple[int, int]] = Counter()
    windows = 0
    for number, document in enumerate(documents):
        for word, count in Counter(document).items():
            weight = count * math.log(len(documents) / frequency[word])
            edges += [(number, node[word], weight), (node[word], number, weight)]
        for start in range(max(1, len(document) - 19)):
            window = {node[word] for word in document[start : start + 20]}
            windows += 1
            for first in window:
                alone[first] += 1
                for second in window:
                    if first != second:
                        together[first, second] += 1
    for (first, second), count in together.items():
        if (pmi := math.log(count * windows / (alone[first] * alone[second]))) > 0:
            edges.append((first, second, pmi))
    rows, columns, weights = (torch.tensor(part) for part in zip(*edges, strict=True))
    scale = torch.zeros(size).index_add_(0, rows, weights) ** -0.5
    indices = torch.stack([rows, columns])
    return torch.sparse_coo_tensor(indices, weights * scale[rows] * scale[columns], (size, size)).to_sparse_csr()


class PlainGCN(torch.nn.Module):
    def __init__(self, adjacency: torch.Tensor, document_count: int) -> None:
        super().__init__()
        self.adjacency = adjacency
        # With one-hot features the first layer's linear map is a table, so only its propagation is run.
        self.table = torch.nn.Parameter(torch.nn.init.xavier_uniform_(torch.empty(adjacency.shape[0], 300)))
        self.first = GCNConv(1, 300, normalize=False, bias=False)
        self.group = GCNConv(300, 4, normalize=False, bias=False)
        self.need = GCNConv(304, 8, normalize=False, bias=False)
        self.groups, self.needs = torch.arange(document_count) % 4, torch.arange(document_count) % 8
        self.optimizer = torch.optim.Adam(self.parameters(), lr=0.01)

    def epoch(self) -> None:
        hidden = self.first.propagate(self.adjacency, x=self.table, edge_weight=None).relu()
        hidden = torch.nn.functional.dropout(hidden, 0.3)
        group = self.group(hidden, self.adjacency)
        need = self.need(torch.cat([hidden, group.softmax(dim=1)], dim=1), self.adjacency)
        loss, count = torch.nn.functional.cross_entropy, len(self.groups)
        self.optimizer.zero_grad()
        (loss(group[:count], self.groups) + loss(need[:count], self.needs)).backward()
        self.optimizer.step()


if __name__ == "__main__":
    questions = read_documents(Path(sys.argv[1]))
    network = PlainGCN(build_adjacency(questions), len(questions))
    for _ in range(100):
        network.epoch()
