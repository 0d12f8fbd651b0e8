"""The methods of Cheng and Lin, "Multilevel Classification of Users' Needs in Chinese Online Medical and Health
Communities"."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from torch import Tensor, nn
from torch.nn import functional

from needscope.comparison.cases import Answer, Classes, Split
from needscope.learning.blend import documents
from needscope.learning.early_stopping import fit_until_no_gain
from needscope.learning.text_gcn import TextGCN
from needscope.learning.word2vec import DIMENSIONS, Word2Vec

# Table 3: learning rates and dropouts.
GRID = list(product((0.05, 0.01, 0.005), (0.5, 0.3)))
WIDTHS, FILTERS = (2, 3, 4), 64


class HierarchicalCNN(nn.Module):
    """Convolutions of several widths are pooled over the text. Each level also reads the one above."""

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv1d(DIMENSIONS, FILTERS, width, padding=width - 1) for width in WIDTHS)
        above = [0, *sizes[:-1]]
        self.outputs = nn.ModuleList(
            nn.Linear(FILTERS * len(WIDTHS) + a, size) for a, size in zip(above, sizes, strict=True)
        )

    def forward(self, texts: Sequence[Tensor]) -> list[Tensor]:
        # Embeddings have length 1, and the layers' first weights expect a variance of 1.
        padded = nn.utils.rnn.pad_sequence(list(texts), batch_first=True).transpose(1, 2) * DIMENSIONS**0.5
        pooled = torch.cat([convolution(padded).amax(dim=2).relu() for convolution in self.convolutions], dim=1)
        pooled, logits = functional.dropout(pooled, 0.5, self.training), list[Tensor]()
        for output in self.outputs:
            logits.append(output(torch.cat([pooled, *(above.softmax(dim=1) for above in logits[-1:])], dim=1)))
        return logits


def methods(split: Split) -> Iterator[Answer]:
    training, held_out = (documents(split.posts.take(rows)) for rows in (split.training, split.held_out))
    levels = [Classes(labels, split.training) for labels in split.labels]
    y = [level.y for level in levels]

    def answer(method: str, predicted: Sequence[np.ndarray]) -> Answer:
        return Answer(method, [level.decode(numbers) for level, numbers in zip(levels, predicted, strict=True)])

    yield answer("hierarchical_naive_bayes", hierarchical_naive_bayes(training, y, held_out))
    yield answer("word2vec_hierarchical_cnn", hierarchical_cnn(training, y, held_out, split.seed))
    paths = Classes(list(zip(*split.labels, strict=True)), split.training)
    (flat,) = TextGCN(random_state=split.seed).fit(training, [paths.y]).predict_proba(held_out)
    yield Answer("flat_gcn", list(zip(*paths.decode(flat.argmax(axis=1)), strict=True)))
    for rate, dropout in GRID:
        model = TextGCN(learning_rate=rate, dropout=dropout, random_state=split.seed).fit(training, y)
        predicted = [level.argmax(axis=1) for level in model.predict_proba(held_out)]
        yield answer(f"multilevel_gcn, rate {rate}, dropout {dropout}", predicted)


def hierarchical_naive_bayes(
    training: list[list[str]], y: list[np.ndarray], held_out: list[list[str]]
) -> list[np.ndarray]:
    """Each label has a classifier of its own for the level below it."""
    vectorizer = TfidfVectorizer(analyzer=lambda tokens: tokens or [""])
    known, unknown = vectorizer.fit_transform(training), vectorizer.transform(held_out)
    above, predicted = np.zeros(len(training), int), [np.zeros(len(held_out), int)]
    for labels in y:
        level = np.empty_like(predicted[-1])
        for parent in np.unique(predicted[-1]):
            model = MultinomialNB(alpha=0.1).fit(known[above == parent], labels[above == parent])
            level[predicted[-1] == parent] = model.predict(unknown[predicted[-1] == parent])
        above = labels
        predicted.append(level)
    return predicted[1:]


def hierarchical_cnn(
    training: list[list[str]], y: list[np.ndarray], held_out: list[list[str]], seed: int
) -> list[np.ndarray]:
    embedding, targets = Word2Vec(training, seed), [torch.from_numpy(labels) for labels in y]

    def loss(network: nn.Module, rows: np.ndarray) -> Tensor:
        logits = network([embedding.embed(training[row]) for row in rows])
        return torch.stack(
            [functional.cross_entropy(own, target[rows]) for own, target in zip(logits, targets, strict=True)]
        ).sum()

    network = fit_until_no_gain(
        lambda: HierarchicalCNN([labels.max() + 1 for labels in y]), loss, len(training), 3, seed
    )
    with torch.no_grad():
        logits = [network([embedding.embed(tokens)]) for tokens in held_out]
    return [torch.cat(level).argmax(dim=1).numpy() for level in zip(*logits, strict=True)]
