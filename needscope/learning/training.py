"""Trains each family of tasks whose inputs have changed, and keeps it under the fingerprint of those inputs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass

import pyarrow as pa
import pyarrow.compute as pc

from needscope.fingerprints import code_fingerprint, fingerprint
from needscope.learning.store import SUMMARY, ModelStore, Rows
from needscope.learning.targets import is_labelled
from needscope.learning.tasks import LearningTask, families
from needscope.text.forms import plain_forms
from needscope.text.tokenizer import Tokenizer

Say = Callable[[str], None]


@dataclass(frozen=True)
class Materials:
    """All that training reads. `posts` holds the sample and every labelled post, in a fixed order."""

    posts: pa.Table
    user_labels: Rows
    tasks: Rows
    task_labels: Rows
    cues: Rows
    starter_examples: Rows
    tokenizer: Callable[[], Tokenizer]
    seed: int


def train_changed(materials: Materials, store: ModelStore, announce: Say, progress: Say) -> pa.Table:
    """A `SUMMARY` row for each task that has rules or labels to learn from."""
    given: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(dict)
    for row in materials.user_labels:
        given[row["task"]][row["source"], row["post_id"]] = row["labels"]
    tasks = {task.name: task for task in _learnable(materials, given, announce)}
    scopes = {row["task"]: row["applies_to"] for row in materials.tasks}
    code = code_fingerprint("learning", "scikit-learn", "torch")
    summaries: Rows = []
    for names in families({name: task.parent for name, task in tasks.items()}):
        family, scope, posts = [tasks[name] for name in names], scopes[names[0]], materials.posts
        keys = list(zip(posts["source"].to_pylist(), posts["post_id"].to_pylist(), strict=True))
        wanted = pc.or_(
            posts["in_sample"],
            pa.array([any(key in given[name] for name in names) for key in keys], pa.bool_()),
        )
        if scope != "all":
            wanted = pc.and_(wanted, pc.equal(posts["is_opener"], scope == "openers"))
        posts = posts.filter(wanted)
        if not len(posts):
            continue
        keys = [key for key, is_wanted in zip(keys, wanted.to_pylist(), strict=True) if is_wanted]
        labels = {name: [given[name].get(key) for key in keys] for name in names}
        starters = [row for row in materials.starter_examples if row["task"] in names]
        inputs = [posts[name].to_pylist() for name in ("content_key", "thread_key")]
        name = fingerprint(code, materials.seed, [*map(asdict, family)], labels, starters, inputs)
        if name in store:
            announce(f"{', '.join(names)}: nothing has changed, so the stored model stays")
        else:
            announce(f"{', '.join(names)}: training on {len(posts):,} posts")
            store.add(name, *_train(family, posts, labels, starters, materials, progress))
        summaries += [row | {"applies_to": scope} for row in store.summary(name)]
    store.keep_only({row["fingerprint"] for row in summaries})
    return pa.Table.from_pylist(summaries, SUMMARY)


def _learnable(
    materials: Materials, given: dict[str, dict[tuple[str, str], list[str]]], announce: Say
) -> Iterator[LearningTask]:
    for row in materials.tasks:
        name = row["task"]
        fixed = [label["label"] for label in materials.task_labels if label["task"] == name]
        labels = fixed or sorted({label for labels in given[name].values() for label in labels})
        cues = [cue for cue in materials.cues if cue["task"] == name]
        if name == "disease" or row["applies_to"] in ("exchanges", "triples"):
            continue  # The lexicon and the influence model decide those.
        if cues or len(labels) > (not row["multi_label"]):
            yield LearningTask(name, labels, row["parent"], row["multi_label"], cues)
        else:
            announce(
                f"{name}: not trained. It needs labelled posts of at least two labels; see `needscope labels import`"
            )


def _train(
    family: list[LearningTask],
    posts: pa.Table,
    labels: dict[str, list[list[str] | None]],
    starters: Rows,
    materials: Materials,
    progress: Say,
) -> tuple[object, Rows]:
    # scikit-learn takes a second to import, which a build that trains nothing need not pay.
    from needscope.learning.blend import BlendedClassifier
    from needscope.learning.selection import LABELS_TO_CHOOSE, choose

    examples = pa.concat_tables([posts, _as_posts(starters, materials.tokenizer())], promote_options="default")
    y = {task.name: task.encode(labels[task.name] + [None] * len(starters)) for task in family}
    starter_y = {
        task.name: task.encode(
            [None] * len(posts) + [[row["label"]] if row["task"] == task.name else None for row in starters]
        )
        for task in family
    }
    choices = choose(family, examples, y, starter_y, materials.seed, progress)
    shares = {name: choice.shares for name, choice in choices.items()}
    classifier = BlendedClassifier(family, shares, materials.seed).fit(examples, y, starter_y, progress)
    summary = []
    for task in family:
        choice = choices[task.name]
        judged = posts.select(["source", "post_id"]).take(choice.rows).to_pylist()
        summary.append(
            {
                "task": task.name,
                "is_chosen": len(choice.rows) >= LABELS_TO_CHOOSE,
                "shares": [{"member": member, "share": share} for member, share in choice.shares.items()],
                "training_posts": len(posts),
                "user_labels": int(is_labelled(y[task.name]).sum()),
                "gcn_epochs": classifier.gcn_.epochs_ if classifier.gcn_ else None,
                "held_out": [
                    post | {"model": model, "predicted": predicted}
                    for model, predictions in choice.predictions.items()
                    for post, predicted in zip(judged, task.decode(predictions), strict=True)
                ],
            }
        )
    return classifier, summary


def _as_posts(starters: Rows, tokenizer: Tokenizer) -> pa.Table:
    texts = pa.array([plain_forms(row["text"]) for row in starters], pa.string())
    posts = pa.table({"text": texts, "language": [row["language"] for row in starters], "board": [""] * len(texts)})
    tokenized = tokenizer.tokenize(posts)
    columns = {name: tokenized[name] for name in ("tokens", "outline")}
    return pa.table(columns | dict.fromkeys(("text", "thread_key", "wording_hash"), texts))
