"""Runs the default model and the papers' methods on one task, on the same folds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from needscope.comparison import multilevel_gcn
from needscope.comparison.cases import Answer, Split
from needscope.comparison.lay_requests import LayRequests
from needscope.comparison.lexicons import Lexicons
from needscope.comparison.request import Request
from needscope.comparison.topic_identification import TopicIdentification
from needscope.errors import NeedscopeError
from needscope.learning.blend import Examples
from needscope.learning.folds import assign_folds
from needscope.learning.posts import Posts
from needscope.learning.scoring import verdicts
from needscope.learning.targets import is_labelled
from needscope.learning.tasks import LearningTask
from needscope.learning.training import Materials
from needscope.learning.validation import fit_validated

LABELS_NEEDED = 40
Methods = Callable[[Split], Iterator[Answer]]


@dataclass(frozen=True)
class Compared:
    """A task's line from its root, and the family's examples that have the labels of that whole line."""

    family: list[LearningTask]
    line: list[LearningTask]
    examples: Examples
    rows: np.ndarray


def compare(
    request: Request, materials: Materials, lexicons: Callable[[list[str]], Lexicons], announce: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """A row per held-out post, level, method and repetition."""
    compared = _compared(request, materials)
    posts = compared.examples.posts.take(compared.rows)
    labels = [
        [tuple(own) for own in task.decode(compared.examples.y[task.name][compared.rows])] for task in compared.line
    ]
    keys, papers = posts.table.select(["source", "post_id"]).to_pylist(), _papers(request, compared, posts, lexicons)
    for repetition in range(request.repeats if "topic_identification" in papers else 1):
        seed = materials.seed + repetition
        folds = assign_folds(posts.table, np.ones(len(posts), bool), seed, request.folds)
        if folds.max() + 1 < request.folds:
            raise NeedscopeError(f"The labels of {request.task} are from too few threads for {request.folds} folds.")
        for fold in range(request.folds):
            split = Split(
                compared.line, posts, labels, np.flatnonzero(folds != fold), np.flatnonzero(folds == fold), seed
            )
            # Only that paper repeats its folds, and the other methods are too slow to.
            for paper in ["topic_identification"] if repetition else papers:
                announce(f"{paper}: fold {fold + 1} of {request.folds}, repetition {repetition + 1}")
                for answer in papers[paper](split):
                    shared = {"paper": paper, "model": answer.method, "seed": seed, "fold": fold}
                    yield from (keys[row] | shared | judged for row, judged in _judged(split, answer))


def _compared(request: Request, materials: Materials) -> Compared:
    family = next((own for own in materials.families(lambda message: None) if request.task in own.names), None)
    if family is None:
        raise NeedscopeError(f"{request.task} is no task that a classifier learns, or it has no labels.")
    by_name, examples = {task.name: task for task in family.tasks}, family.examples()
    line = [by_name[request.task]]
    while line[0].parent in by_name and is_labelled(examples.y[line[0].parent]).sum() >= LABELS_NEEDED:
        line.insert(0, by_name[line[0].parent])
    rows = np.flatnonzero(np.all([is_labelled(examples.y[task.name]) for task in line], axis=0))
    if len(rows) < LABELS_NEEDED:
        names = " and ".join(task.name for task in line)
        raise NeedscopeError(
            f"The comparison needs {LABELS_NEEDED} posts with labels of {names}. There are {len(rows)}."
        )
    return Compared(
        family.tasks, line, examples, np.sort(np.random.default_rng(materials.seed).permutation(rows)[: request.sample])
    )


def _papers(
    request: Request, compared: Compared, posts: Posts, lexicons: Callable[[list[str]], Lexicons]
) -> dict[str, Methods]:
    found = lexicons(posts["text"].to_pylist())
    makers: dict[str, Callable[[], Methods]] = {
        "needscope": lambda: partial(_default, compared),
        "multilevel_gcn": lambda: multilevel_gcn.methods,
        "topic_identification": lambda: TopicIdentification(posts, found).methods,
        "lay_requests": lambda: LayRequests(posts, found).methods,
    }
    return {paper: make() for paper, make in makers.items() if paper in ("needscope", *request.papers)}


def _default(compared: Compared, split: Split) -> Iterator[Answer]:
    """It sees the same labelled posts as the other methods and, for a built-in task, its rules and examples."""
    starters = np.flatnonzero(compared.examples.posts["source"].is_null().to_numpy())
    training = compared.examples.take(np.append(compared.rows[split.training], starters))
    classifier = fit_validated(
        compared.family, training, split.seed, "", lambda message: None, with_curve=False
    ).classifier
    found = {verdict.task.name: verdict for verdict in verdicts(classifier, split.posts.take(split.held_out), {})}
    levels = [
        [tuple(np.compress(row, task.labels).tolist()) for row in found[task.name].chosen] for task in split.tasks
    ]
    yield Answer("default", levels, found[split.tasks[-1].name].probabilities)


def _judged(split: Split, answer: Answer) -> Iterator[tuple[int, dict[str, Any]]]:
    tasks, truths = split.tasks[-len(answer.levels) :], split.labels[-len(answer.levels) :]
    for place, row in enumerate(split.held_out):
        pairs = [(sorted(truth[row]), sorted(level[place])) for truth, level in zip(truths, answer.levels, strict=True)]
        for task, (labels, predicted) in zip(tasks, pairs, strict=True):
            judged: dict[str, Any] = {"task": task.name, "labels": labels, "predicted": predicted}
            if task is tasks[-1] and answer.probabilities is not None:
                odds = zip(task.labels, answer.probabilities[place].tolist(), strict=True)
                judged["claims"] = [{"label": label, "probability": probability} for label, probability in odds]
            yield row, judged
        if len(tasks) > 1:
            labels, predicted = ([" > ".join(map("|".join, side))] for side in zip(*pairs, strict=True))
            yield row, {"task": " > ".join(task.name for task in tasks), "labels": labels, "predicted": predicted}
