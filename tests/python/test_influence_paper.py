"""The paper's modules, and the comparison that runs them."""

from functools import partial
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
import torch
from sklearn.metrics import average_precision_score, roc_auc_score

from needscope.errors import NeedscopeError
from needscope.influence.paper.bert import Bert
from needscope.influence.paper.networks import DENSE, ArcI, Combiner, MatchPyramid, fitted
from needscope.influence.paper.rules import action_probability, baseline, question_probability
from needscope.influence.sentences import Sentences
from needscope.learning.word2vec import Word2Vec


def sentences(*texts):
    return Sentences.of(pa.chunked_array([texts]))


def test_a_question_scores_by_its_mark_its_word_and_the_words_place():
    posts = sentences("Fine.", "I know how.", "What is it", "Really?", "And how?", "Thanks. What is it?", "怎么吃?")
    assert question_probability(posts).tolist() == [0, 0.2, 0.3, 0.7, 0.9, 1, 1]


def test_any_modal_or_future_verb_is_an_action():
    posts = sentences("I tried it.", "Thanks. I'll ask.", "I will tell you, I hated it", "William came", "我会去问")
    assert action_probability(posts).tolist() == [0.5, 1, 1, 0.5, 1]


def test_the_baseline_multiplies_and_needs_every_threshold():
    factors = np.array([[0.5, 0.8, 0.9, 0.5], [0.4, 1, 1, 1], [1, 1, 0.7, 0.5]])
    score, passes = baseline(*factors.T)
    assert score == pytest.approx([0.36, 0.4, 0.7])
    assert passes.tolist() == [True, False, False]


@pytest.mark.parametrize("matcher", [ArcI, MatchPyramid])
def test_a_relevance_network_learns_which_pairs_share_a_word(matcher):
    random, words = np.random.default_rng(0), torch.eye(8)
    y = np.arange(240) % 2
    pairs = [
        (words[[*random.integers(2, 5, random.integers(1, 6)), 0]], words[[*random.integers(5, 8, 3), 1 - shares]])
        for shares in y
    ]
    network = fitted(partial(matcher, 8), pairs[:200], y[:200], 0)
    vectors, probability = network.predict(pairs[200:])
    assert vectors.shape == (40, DENSE)
    assert roc_auc_score(y[200:], probability) > 0.95
    assert network.predict(pairs[205:206])[1] == pytest.approx(probability[5:6], abs=1e-5)


def test_dot_lets_no_relevance_through_without_a_question_or_an_action_but_cat_does():
    rows = [torch.cat([torch.full((2 * DENSE,), value), torch.zeros(2)]) for value in (0.0, 5.0)]
    dot, cat = (Combiner(operator).predict(rows)[1] for operator in ("dot", "cat"))
    assert dot[0] == pytest.approx(dot[1])
    assert cat[0] != pytest.approx(cat[1], abs=1e-9, rel=0)


def test_word2vec_gives_300_rows_of_128_at_most_and_zeros_for_unknown_words():
    embedding = Word2Vec([["take", "it"], ["ask", "her"]], 0)
    assert embedding.embed(["take"] * 400).shape == (300, 128)
    assert embedding.embed(["ask", "unseen"]).norm(dim=1).tolist() == pytest.approx([1, 0])


def test_bert_is_read_from_a_folder(tiny_bert, tmp_path):
    assert Bert(str(tiny_bert)).embed("try ginger").shape == (4, 8)
    with pytest.raises(NeedscopeError, match="cannot be loaded"):
        Bert(str(tmp_path))


def test_the_comparison_runs_on_request_and_agrees_with_scikit_learn(home, tiny_bert):
    rows = [["thread_id", "body", "answer", "response", "influence", "ab", "bc"]]
    responses = {"I'll try {}.": 1, "Thanks a lot.": 0, "{} made me ill.": 0, "Noted, {} then.": 1}
    for remedy, (response, label) in product(["ginger", "tea", "rest", "ice", "yoga", "heat"], responses.items()):
        posts = [f"Is {remedy} good for nausea?", f"Try {remedy}, tip {len(rows)}.", response.format(remedy)]
        rows.append([remedy, *posts, label if len(rows) % 7 else 1 - label, 1, int("{}" in response)])
    home.load(rows, "--label", "influence=influence", "--label", "relevant=ab,bc")
    home.build("--select", "+method_comparison", "--vars", f"{{compare: influence, encoder: '{tiny_bert}'}}")

    matchers = [f"{name} + {kind}" for name in ("arc_i", "match_pyramid") for kind in ("word2vec", "bert")]
    methods = "select method from marts.method_comparison where task = ? and post_count = ?"
    assert set(home.column(methods, "relevant", 48)) == {"default", "no_labels", *matchers}
    combined = {f"{matcher} + {way}" for matcher in matchers for way in ("baseline", "cat", "dot")}
    assert set(home.column(methods, "influence", 24)) == {"default", "no_labels", *combined}

    query = (
        "select list(labels = ['yes']), list(probability) from intermediate.int_compared_predictions "
        "where task = 'influence' and model = 'no_labels' group by seed"
    )
    expected = [[roc_auc_score(*seed), average_precision_score(*seed)] for seed in home.rows(query)]
    query = "select roc_auc, pr_auc from marts.method_comparison where task = 'influence' and method = 'no_labels'"
    assert len(expected) == 3
    assert home.rows(query)[0] == pytest.approx(np.mean(expected, axis=0))
