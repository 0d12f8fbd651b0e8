import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from needscope.learning.blend import BlendedClassifier, default_shares
from needscope.learning.features import character_ngrams
from needscope.learning.linear import LinearSVM, NaiveBayes
from needscope.learning.requests import Clauses
from needscope.learning.selection import assign_folds, choose
from needscope.learning.storage import load_model, save_model
from needscope.learning.tasks import LearningTask, families


def as_posts(texts, threads=None):
    return pa.table(
        {
            "text": texts,
            "outline": texts,
            "tokens": pa.array([text.split() for text in texts], pa.list_(pa.string())),
            "lexicon_group": pa.nulls(len(texts), pa.string()),
            "thread_key": threads or [str(number) for number in range(len(texts))],
            "wording_hash": texts,
        }
    )


def fitted(task, texts, y):
    return BlendedClassifier([task], {task.name: default_shares(task)}).fit(as_posts(texts), {task.name: y}, {})


def test_character_ngrams_stay_inside_their_text():
    counts = character_ngrams(pa.array(["头疼头疼", "", "abcdef", "ab"]))
    # 头 and 疼 twice, 头疼 twice, 疼头, 头疼头 and 疼头疼; four, three and two runs of 3, 4 and 5 letters.
    assert [sorted(counts[[row]].data) for row in range(4)] == [[1, 1, 1, 2, 2, 2], [], [1] * 9, []]


def test_requests_are_told_from_history():
    clauses = Clauses.of(pa.chunked_array([["做过手术,能喝酒吗我很担心。", "i had O. any advice please", "all done."]]))
    assert clauses.joined(clauses.asks).to_pylist() == ["做过手术能喝酒吗", "any advice please", ""]


def test_naive_bayes_gives_scikit_learns_probabilities():
    features, y = sparse.random_array((30, 8), density=0.5, format="csr", rng=0), np.arange(30) % 3
    expected = MultinomialNB(alpha=1).fit(features, y).predict_proba(features)
    np.testing.assert_allclose(NaiveBayes(1, sharpness=1).fit(features, y).predict_proba(features), expected, rtol=1e-4)


@pytest.mark.parametrize("y", [[3, 5, 3, -1], [3, 5, 7, -1], [[1, 0], [0, 0], [1, 0], [-1, -1]]])
@pytest.mark.parametrize("model", [LinearSVM(C=10), NaiveBayes(sharpness=1)])
def test_linear_models_learn_two_classes_three_or_a_set(model, y):
    features = sparse.eye_array(4, format="csr") * 3
    assert model.fit(features, np.array(y)).predict(features)[:3].tolist() == y[:3]


@pytest.mark.parametrize("texts", [["a", "b"], ["", "?"], ["same words", "same words"]])
def test_a_corpus_with_nothing_to_learn_from_gives_finite_probabilities(texts):
    model = fitted(LearningTask("t", ["x", "y"]), texts, np.array([0, 1]))
    np.testing.assert_allclose(model.predict_proba(as_posts(["c", "long " * 50_000]))["t"].sum(axis=1), 1, rtol=1e-5)


def test_a_stored_classifier_scores_alike_and_holds_no_pickle(tmp_path):
    texts = [f"{word} number {number}" for number in range(20) for word in ("knee", "skin")]
    model = fitted(LearningTask("t", ["x", "y"]), texts, np.arange(40) % 2)
    save_model(model, path := tmp_path / "model.npz")
    new = as_posts(["my knee", "my skin"])
    probabilities = load_model(path).predict_proba(new)["t"]
    np.testing.assert_array_equal(probabilities, model.predict_proba(new)["t"])
    assert probabilities.argmax(axis=1).tolist() == [0, 1]
    with np.load(path, allow_pickle=False) as arrays:
        assert all(array.dtype != object for array in arrays.values())


def test_threads_and_duplicates_stay_on_one_side_of_every_split():
    posts = as_posts(["a", "b", "b", "c", "d", "e"], threads=["1", "1", "2", "2", "3", "4"])
    folds = assign_folds(posts, np.array([True, False, False, False, True, False]), seed=0)
    assert len(set(folds[:4])) == 1
    assert sorted(folds[3:]) == [-1, 0, 1]


def test_labels_that_are_noise_measure_as_chance():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{chr(97 + a)}{chr(97 + b)}" for a, b in random.integers(20, size=(8, 2))) for _ in range(200)]
    y = random.integers(2, size=200)
    choice = choose([LearningTask("t", ["x", "y"])], as_posts(texts), {"t": y}, {}, 0, lambda message: None)["t"]
    assert sorted(choice.rows) == list(range(200))
    assert 0.38 < (choice.predictions["final"] == y[choice.rows]).mean() < 0.62


def test_families_list_parents_first():
    assert families({"c": "b", "b": "z", "z": None, "alone": "untrained"}) == [["alone"], ["z", "b", "c"]]
