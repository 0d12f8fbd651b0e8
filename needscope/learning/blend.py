"""The classifier of a family of tasks: rules, naive Bayes, a linear SVM and TextGCN, blended per task."""

from collections.abc import Callable, Mapping
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.base import BaseEstimator

from needscope.learning.features import PostFeatures
from needscope.learning.linear import LinearClassifier, LinearSVM, NaiveBayes
from needscope.learning.requests import Clauses
from needscope.learning.rules import rule_probabilities
from needscope.learning.targets import in_columns, is_labelled
from needscope.learning.tasks import LearningTask
from needscope.learning.teaching import teach
from needscope.learning.text_gcn import TextGCN

Shares = dict[str, float]
Progress = Callable[[str], None]

GRAPH_TOKENS_PER_POST = 400


def default_shares(task: LearningTask) -> Shares:
    """The shares while there are no labels to judge by; a contest would only reward copying the rules."""
    if not task.cues:
        return {"naive_bayes": 0.1, "svm": 0.7, "text_gcn": 0.2}
    if task.name == "disease_group":  # Over half, so that a post's group is that of the disease that it names.
        return {"rules": 0.55, "naive_bayes": 0.05, "svm": 0.25, "text_gcn": 0.15}
    if task.name == "decision":  # It lies in the request's wording, which a graph of topics does not see.
        return {"rules": 0.35, "naive_bayes": 0.1, "svm": 0.55}
    return {"rules": 0.3, "naive_bayes": 0.1, "svm": 0.4, "text_gcn": 0.2}


def blended(members: Mapping[str, np.ndarray], shares: Shares) -> np.ndarray:
    return np.average([members[name] for name in shares], axis=0, weights=list(shares.values()))


class BlendedClassifier(BaseEstimator):
    """`tasks` lists parents first. `shares` gives each task's blend; a member with no share is not trained.

    Posts are an Arrow table with the columns text, tokens, outline and lexicon_group.
    """

    def __init__(self, tasks: list[LearningTask], shares: dict[str, Shares], random_state: int = 0) -> None:
        self.tasks = tasks
        self.shares = shares
        self.random_state = random_state

    def fit(
        self,
        posts: pa.Table,
        y: Mapping[str, np.ndarray],
        starters: Mapping[str, np.ndarray],
        progress: Progress = lambda message: None,
    ) -> Self:
        """`y` holds the user's labels by task, and `starters` those of the rows that are starter examples."""
        clauses = Clauses.of(posts["outline"])
        self.features_ = PostFeatures()
        features = self.features_.fit_transform(posts, clauses)
        self.linear_: dict[str, dict[str, LinearClassifier]] = {}
        self.translations_: dict[str, np.ndarray] = {}
        targets, weights = [], []
        for task in self.tasks:
            given = y[task.name]
            target, weight = given, np.ones(len(posts))
            if task.cues:
                rules = rule_probabilities(task.name, task.cues, task.labels, posts, clauses)
                lesson = teach(rules, features, starters[task.name], given, self.random_state)
                target, weight, self.translations_[task.name] = lesson.y, lesson.weight, lesson.translation
            targets.append(target)
            weights.append(weight)
            progress(f"{task.name}: naive Bayes and SVM on {is_labelled(target).sum():,} posts")
            members = {
                "naive_bayes": (NaiveBayes(), target, weight),
                "svm": (LinearSVM(random_state=self.random_state), target, weight),
                "user_svm": (LinearSVM(C=1.0, random_state=self.random_state), given, None),
            }
            self.linear_[task.name] = {
                name: model.fit(features, labels, sample_weight)
                for name, (model, labels, sample_weight) in members.items()
                if name in self.shares[task.name] and is_labelled(labels).any()
            }
        self.gcn_ = None
        if any("text_gcn" in shares for shares in self.shares.values()):
            self.gcn_ = self._gcn().fit(_documents(posts), targets, weights, lambda n: progress(f"TextGCN: epoch {n}"))
        return self

    def predict_members(self, posts: pa.Table) -> dict[str, dict[str, np.ndarray]]:
        """By task and member, a row per post and a column per label."""
        clauses = Clauses.of(posts["outline"])
        features = self.features_.transform(posts, clauses)
        levels = self.gcn_.predict_proba(_documents(posts)) if self.gcn_ else []
        results = {}
        for number, task in enumerate(self.tasks):
            members = {
                name: in_columns(model.predict_proba(features), model.classes_, len(task.labels))
                for name, model in self.linear_[task.name].items()
            }
            if self.gcn_:
                members["text_gcn"] = in_columns(levels[number], self.gcn_.classes_[number], len(task.labels))
            if "rules" in self.shares[task.name]:
                rules = rule_probabilities(task.name, task.cues, task.labels, posts, clauses)
                members["rules"] = rules @ self.translations_[task.name]
            results[task.name] = members
        return results

    def predict_proba(self, posts: pa.Table) -> dict[str, np.ndarray]:
        return {task: blended(members, self.shares[task]) for task, members in self.predict_members(posts).items()}

    def _gcn(self) -> TextGCN:
        """The paper's network, on a capped graph and with a faster schedule."""
        names = [task.name for task in self.tasks]
        return TextGCN(
            parents=[names.index(task.parent) if task.parent in names else None for task in self.tasks],
            learning_rate=0.04,
            patience=5,
            tolerance=0.01,
            min_df=2,
            max_words=20_000,
            max_edges=1_500_000,
            random_state=self.random_state,
        )


def _documents(posts: pa.Table) -> list[list[str]]:
    return list(pc.list_slice(posts["tokens"], 0, GRAPH_TOKENS_PER_POST).to_pylist())
