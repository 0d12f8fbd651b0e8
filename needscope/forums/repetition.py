"""Finds the posts of a site that no engine describes, as the structure that repeats with a byline and its own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from needscope.forums.fitting import fit_bodies
from needscope.forums.frames import Frame, frames_around
from needscope.forums.list_rows import are_boxes_of_lists, is_lone_row, list_rows, table_rows
from needscope.forums.lone_posts import REPLY_NAME, SENTENCE, is_notice, lone_post
from needscope.forums.outline import BODY_NAME, Node, Outline, Span, is_in, span
from needscope.forums.page import Page

NO_BODY = frozenset(["#text", "a", "b", "br", "h1", "h2", "h3", "h4", "i", "img", "option", "strong", "time"])
GROUPS_TO_TRY = 40


def find_frames(page: Page) -> tuple[list[Frame], Frame | None, bool]:
    """The posts that are alike, an opening post in other markup before them, and whether the page has a list."""
    outline = page.outline
    groups = _groups(outline)
    frames, lists = _best_group(page, groups)
    narrowed = fit_bodies(outline, frames, groups)
    # Two or three boxes of a page's layout can look alike by chance.
    if _are_posts(outline, narrowed):
        before = (0, min(frame.spans[0][0] for frame in frames))
        opener = lone_post(page, before, lists, is_extra=True)
        return narrowed, opener, bool(lists)
    if not (found := lone_post(page, (0, len(outline.nodes)), lists)) or is_lone_row(page, found):
        return [], None, bool(lists)
    if earlier := lone_post(page, (0, found.spans[0][0]), lists, is_extra=True):
        return [found], earlier, bool(lists)
    later = lone_post(page, (found.spans[-1][1], len(outline.nodes)), lists, is_extra=True)
    if later and any(
        REPLY_NAME.search(node.names) for node in (later.body, *later.body.ancestors()) if not node.holds(found.body)
    ):
        return [later], found, bool(lists)
    return [found], None, bool(lists)


def _are_posts(outline: Outline, frames: Sequence[Frame]) -> bool:
    worded = [frame for frame in frames if outline.content(span(frame.body))]
    is_one_template = len({(frame.body.path, frame.body.element.get("class")) for frame in frames}) == 1
    is_nested = any(other.box.holds(frame.box) and other.box.parent for other, frame in pairwise(frames))
    return bool(worded) and (any if is_one_template or is_nested or len(frames) > 2 else all)(
        _is_post(outline, frame) for frame in worded
    )


def _is_post(outline: Outline, frame: Frame) -> bool:
    body = frame.body
    if any(node.tag == "input" for node in outline.within(span(body))) and outline.content(span(body)) < 200:
        return False
    is_set_apart = outline.count_dates(*frame.spans) > outline.count_dates(span(body)) and BODY_NAME.search(body.names)
    return not is_notice(outline.text(body)) and bool(is_set_apart or SENTENCE.search(outline.text(body)))


def _groups(outline: Outline) -> list[tuple[Node, ...]]:
    """Sets of elements that one line of a template could have made."""
    groups: dict[object, list[Node]] = defaultdict(list)
    for parent in outline.nodes:
        if parent.text or parent.in_link:
            continue
        for place, node in enumerate(child for child in outline.children(parent) if not child.text):
            if node.tag in NO_BODY:
                continue
            classes = re.sub(r"\d+", "", node.element.get("class", ""))
            column = place if node.tag == "td" else None
            for name in {*classes.split(), "#" + re.sub(r"\d+", "", node.element.get("id", ""))} - {"#"}:
                groups[node.tag, name].append(node)
                groups[node.path, name, column].append(node)
            is_dated = bool(outline.count_dates(span(node)))
            groups[node.path, classes, column, is_dated].append(node)
            groups[node.path, classes, column, "any"].append(node)
            groups[node.path, place].append(node)
            if not classes:  # Nested replies have no path in common.
                groups[node.tag, parent.tag, parent.element.get("class", "").partition(" ")[0], is_dated].append(node)
    distinct = {tuple(sorted(nodes, key=lambda node: node.start)): None for nodes in groups.values() if len(nodes) > 1}
    return list(distinct)


def _worth(content: float) -> float:
    """Many short posts outweigh one long text."""
    return math.log1p(content / 8)


def _best_group(page: Page, groups: Sequence[tuple[Node, ...]]) -> tuple[list[Frame], list[Span]]:
    """The best-framed group that is no list of threads, and the rows of the lists that were passed over."""
    outline = page.outline
    bylines = max(len(outline.dates), len(outline.authors))
    promise = {
        group: sum(_worth(outline.content(span(node))) for node in group) * min(1, bylines / len(group)) ** 2
        for group in groups
    }
    scored = []
    for group in sorted(groups, key=promise.__getitem__, reverse=True)[:GROUPS_TO_TRY]:
        frames = frames_around(outline, group)
        signed = [_signed(outline, frame) for frame in frames]
        worth = [_worth(outline.content(*frame.own)) for frame in frames]
        is_named = bool(BODY_NAME.search(group[-1].names))
        score = sum(map(math.prod, zip(signed, worth, strict=True))) * fmean(signed) * (1.15 if is_named else 1)
        # Posts stand in one list. Many small sets are the columns of each post.
        lists_used = len({frame.box.parent for frame in frames if not frame.under})
        score *= 0.5 if lists_used > max(1 + (len(frames) < 4), 0.3 * len(frames)) else 1
        if fmean(signed) >= (0.3 if is_named else 0.5) and _count_alike(outline, frames) >= max(2, 0.6 * len(frames)):
            scored.append((score, frames))
    lists = table_rows(page)
    for score, frames in sorted(scored, key=lambda pair: -pair[0]):
        if 2 * sum(is_in(frame.body, lists) for frame in frames) >= len(frames):
            continue
        if rows := list_rows(page, frames):
            lists += [
                part for frame in rows if len(rows) > 2 or outline.content(*frame.spans) < 300 for part in frame.spans
            ]
        elif score > 0.1 and not all(frame.body.in_margin for frame in frames):
            if are_boxes_of_lists(page, frames, [other for _, other in scored]):
                continue
            return [frame for frame in frames if _signed(outline, frame) or _is_like_rest(frame, frames)], lists
    return [], lists


def _signed(outline: Outline, frame: Frame) -> float:
    return 0.6 * bool(outline.count_dates(*frame.spans)) + 0.4 * bool(outline.count_authors(*frame.spans))


def _count_alike(outline: Outline, frames: Sequence[Frame]) -> int:
    """How many of the frames have a date, or failing that an author, in the same place as each other."""
    marks = (
        outline.dates
        if 2 * sum(bool(outline.count_dates(*frame.spans)) for frame in frames) > len(frames)
        else outline.authors
    )
    places: Counter[object] = Counter()
    for frame in frames[:30]:
        found = (node for node in outline.within(*frame.spans) if node in marks)
        places.update(
            {
                (
                    node.depth - frame.body.depth,
                    node.tag,
                    *(near.tag for near in islice(node.ancestors(), 3 if len(frames) < 4 else 1)),
                )
                for node in found
            }
        )
    if len(frames) < 5 and marks is outline.authors and len(outline.dates) > len(frames):
        return 0
    return max(places.values(), default=0) * len(frames) // len(frames[:30])


def _is_like_rest(frame: Frame, frames: Sequence[Frame]) -> bool:
    """A removed post has no byline, but it has the others' markup."""
    kinds = [(other.box.tag, other.box.element.get("class", "").partition(" ")[0]) for other in (frame, *frames)]
    return bool(kinds[0][1]) and kinds.count(kinds[0]) > 2 and frame.box is not frame.body
