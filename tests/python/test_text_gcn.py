import math
from itertools import permutations

import numpy as np
import pytest
import torch
from scipy import sparse
from torch_geometric.nn import GCNConv

from needscope.learning.gcn_network import Level, Trainer, csr_tensor
from needscope.learning.graph_convolution import SymmetricGCNConv
from needscope.learning.text_gcn import TextGCN
from needscope.learning.text_graph import TextGraph, window_pmi

DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


def corpus(size, seed=0):
    """Documents with a word for their group, a word for their need, and noise."""
    random = np.random.default_rng(seed)
    groups, needs = random.integers(3, size=size), random.integers(2, size=size)
    noise = random.integers(30, size=(size, 4))
    documents = [
        [f"group{group}", f"need{need}", *map(str, words)]
        for group, need, words in zip(groups, needs, noise, strict=True)
    ]
    return documents, groups, needs


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("width", [5, 300])
def test_the_layer_equals_gcnconv_in_output_and_gradient(width, device):
    edges = sparse.random_array((40, 40), density=0.2, dtype=np.float32, rng=0)
    edges = sparse.triu(edges, 1) + sparse.triu(edges, 1).T
    with_loops = edges + sparse.eye_array(40, dtype=np.float32)
    scale = sparse.diags_array(with_loops.sum(axis=1) ** -0.5)
    adjacency = csr_tensor((scale @ with_loops @ scale).tocsr(), device)
    ours, theirs = SymmetricGCNConv(7, width).to(device), GCNConv(7, width, bias=False).to(device)
    theirs.lin.weight.data = ours.weight.data.T.clone()
    x = torch.randn(40, 7, device=device)
    inputs = [x.clone().requires_grad_(), x.clone().requires_grad_()]

    edge_index = torch.tensor(np.array(edges.tocoo().coords), dtype=torch.long, device=device)
    outputs = [ours(inputs[0], adjacency), theirs(inputs[1], edge_index, torch.tensor(edges.tocoo().data).to(device))]
    for output in outputs:
        output.sin().sum().backward()

    for pair in (outputs, [x.grad for x in inputs], [ours.weight.grad, theirs.lin.weight.grad.T]):
        torch.testing.assert_close(*pair, rtol=1e-4, atol=1e-4)


def test_window_pmi_follows_the_definition():
    documents = [[0, 1, 2, 0, 3], [], [1, 4], [4, 4, 2, 3, 3, 1], [0, 1]]
    windows = [set(words[start : start + 3]) for words in documents if words for start in range(max(1, len(words) - 2))]
    expected = np.zeros((5, 5))
    for first, second in permutations(range(5), 2):
        both, one, other = (
            sum(words <= window for window in windows) for words in ({first, second}, {first}, {second})
        )
        expected[first, second] = max(math.log(both * len(windows) / (one * other)), 0) if both else 0

    pmi = window_pmi(np.concatenate(documents).astype(int), np.array([5, 0, 2, 6, 2]), 5, window=3)

    assert expected.any()
    np.testing.assert_allclose(pmi.toarray(), expected, rtol=1e-6)


def test_the_graph_is_tf_idf_and_pmi_with_self_loops_normalised():
    graph = TextGraph()
    adjacency = graph.fit_transform([["a", "a", "b"], ["c"]])
    idf = math.log(2)  # Each word is in one of two documents, and a and b share one of two windows.
    weights = np.eye(5)
    for first, second, weight in [(0, 2, 2 * idf), (0, 3, idf), (1, 4, idf), (2, 3, math.log(2))]:
        weights[first, second] = weights[second, first] = weight
    degree = weights.sum(axis=1)
    assert graph.words_ == ["a", "b", "c"]
    np.testing.assert_allclose(adjacency.toarray(), weights / np.sqrt(np.outer(degree, degree)), rtol=1e-6)


def test_a_capped_graph_stays_symmetric():
    adjacency = TextGraph(max_edges=100).fit_transform(corpus(100)[0])[100:, 100:]
    assert 0 < adjacency.nnz - adjacency.shape[0] <= 100
    np.testing.assert_allclose(adjacency.toarray(), adjacency.T.toarray(), rtol=1e-6)


def test_both_levels_are_learned_and_new_documents_are_scored():
    documents, groups, needs = corpus(300)
    groups[200:] = -1
    model = TextGCN(width=32, learning_rate=0.05).fit(documents, [groups, needs])
    new, *expected = corpus(100, seed=1)
    for probabilities, labels in zip(model.predict_proba(new), expected, strict=True):
        assert (probabilities.argmax(axis=1) == labels).mean() > 0.95
    for probabilities in model.predict_proba([[], ["unseen"]]):
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-5)


def test_scoring_from_edges_equals_the_network_for_a_document_without_an_embedding_of_its_own():
    documents, groups, needs = corpus(50)
    model = TextGCN(width=70, max_epochs=1).fit(documents, [groups, needs])
    levels = [Level(np.eye(3, dtype="f")[groups], np.ones(50), np.ones(50), None, False)]
    levels.append(Level(np.eye(2, dtype="f")[needs], np.ones(50), np.ones(50), 0, False))
    trainer = Trainer(TextGraph().fit_transform(documents), levels, 70, 0.3, 0.05, 0)
    trainer.fit(20, 20, 0, lambda epoch: None)
    with torch.no_grad():
        for block in trainer.network.hidden:
            block.weight[trainer.place[:50]] = 0
        _, expected = trainer.network.logits(trainer.network.messages(trainer.adjacency)[1], trainer.adjacency)
    model.weights_ = trainer.word_weights(first_word=50)

    for ours, theirs in zip(model.predict_proba(documents), expected, strict=True):
        np.testing.assert_allclose(ours, theirs[trainer.place[:50]].cpu(), atol=1e-5)
    model.weights_["from_parent_1"] = model.weights_["from_parent_1"] + np.array([[9, 0], [0, 0], [0, 0]])
    assert not np.allclose(model.predict_proba(documents)[1], expected[1][trainer.place[:50]].cpu(), atol=1e-3)


def test_training_stops_early_on_labels_that_cannot_be_learned():
    documents, *_ = corpus(200)
    model = TextGCN(width=32).fit(documents, [np.random.default_rng(5).integers(2, size=200)])
    assert 10 < model.epochs_ < 100


def test_a_seed_decides_the_model_whatever_the_global_random_state():
    documents, groups, _ = corpus(60)

    def probabilities(seed, global_seed):
        torch.manual_seed(global_seed)
        return TextGCN(width=16, max_epochs=8, random_state=seed).fit(documents, [groups]).predict_proba(documents)[0]

    np.testing.assert_array_equal(probabilities(1, 0), probabilities(1, 9))
    assert not np.array_equal(probabilities(1, 0), probabilities(2, 0))
