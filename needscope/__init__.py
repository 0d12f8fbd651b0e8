"""What patients with each disease need, from the posts of online health forums."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:
    from needscope.classifying.classifier import Result


@overload
def classify(texts: str, workspace: str | Path | None = None, tasks: Collection[str] = ()) -> "Result": ...  # type: ignore[overload-overlap]
@overload
def classify(
    texts: Iterable[str], workspace: str | Path | None = None, tasks: Collection[str] = ()
) -> "list[Result]": ...
def classify(
    texts: str | Iterable[str], workspace: str | Path | None = None, tasks: Collection[str] = ()
) -> "Result | list[Result]":
    """By task, the `labels`, every label's `probabilities` and the `words` behind each chosen label.

    One text gives one result, and several a list. The models are those of the workspace's latest build.
    `tasks` names those that are wanted; by default, all.
    """
    from needscope.classifying.classifier import latest_classifier

    results = list(latest_classifier(workspace).classify([texts] if isinstance(texts, str) else texts, tasks))
    return results[0] if isinstance(texts, str) else results
