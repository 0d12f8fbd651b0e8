"""Fits each post's body to its author's words: no signature or byline inside, and no paragraph outside."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from needscope.forums.bodies import is_quote
from needscope.forums.frames import Frame
from needscope.forums.outline import BODY_NAME, Node, Outline, is_in, span

APART = frozenset(["td", "th", "h1", "h2", "h3", "h4", "header", "footer", "aside", "dl", "nav", "form"])


def fit_bodies(outline: Outline, frames: list[Frame], groups: Sequence[tuple[Node, ...]]) -> list[Frame]:
    """Each body moves inward, to an element that the posts have in common and that strands none of their words."""
    frames = [replace(frame, body=_widened(outline, frame)) for frame in frames]
    owner = {node: frame for frame in frames for node in outline.within(*frame.own)}
    totals = {frame: outline.content(*frame.own) for frame in frames}
    enough = max(1, 0.7 * sum(map(bool, totals.values())))
    bodies = {frame: frame.body for frame in frames}
    for group in (group for group in groups if len(group) >= enough):
        inner: dict[Frame, list[Node]] = defaultdict(list)
        for node in group:
            if (frame := owner.get(node)) and not (inner[frame] and inner[frame][-1].holds(node)):
                inner[frame].append(node)
        only = {frame: nodes[0] for frame, nodes in inner.items() if len(nodes) == 1}
        if len(only) < max(enough, len(inner)) or all(node.holds(bodies[frame]) for frame, node in only.items()):
            continue
        kept = fmean(
            outline.content(span(node)) / totals[frame] if totals[frame] else 1 for frame, node in only.items()
        )
        is_named = all(BODY_NAME.search(node.names) for node in only.values())
        if kept < (0.35 if is_named else 0.55) or any(
            outline.size(node) and node.in_margin > frame.body.in_margin for frame, node in only.items()
        ):
            continue
        if sum(_stranded(outline, frame, node) > 0 for frame, node in only.items()) <= len(only) // 10 * is_named:
            for frame, node in only.items():
                rival = bodies[frame]
                if rival.holds(node) or (not node.holds(rival) and kept > 0.6):
                    bodies[frame] = node
    return [replace(frame, body=body, under=None) for frame, body in bodies.items()]


def _widened(outline: Outline, frame: Frame) -> Node:
    """What repeats may be only the first paragraph of each post."""
    body, parent = frame.body, frame.body.parent
    if parent and frame.box.holds(parent) and (body.tag == "p" or not body.names) and body.tag not in ("td", "tr"):
        return parent if _stranded(outline, replace(frame, body=parent), body) else body
    return body


def _stranded(outline: Outline, frame: Frame, inner: Node) -> float:
    """How much running text the body has outside `inner`, as against text in boxes of its own, like a byline."""
    total = 0.0
    for parent in inner.ancestors():
        if not frame.body.holds(parent):
            break
        for child in outline.children(parent):
            if not child.holds(inner) and is_in(child, frame.spans) and _is_running_text(outline, child, inner):
                total += (content := outline.content(span(child))) * (content > 3)
    return total


def _is_running_text(outline: Outline, node: Node, beside: Node) -> bool:
    if node.text or is_quote(node.element):
        return True
    is_byline = outline.count_dates(span(node)) or outline.count_authors(span(node))
    if node.tag in APART or (is_byline and outline.content(span(node)) < 80):
        return False
    if node.tag in ("tr", "table", "div", "ul", "ol") and outline.count_dates(span(node)):
        return False
    return not node.names or node.names == beside.names
