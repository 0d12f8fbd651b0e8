"""Finds the posts of a site that no engine describes, as the structure that repeats with a byline and its own words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise
from statistics import fmean

from needscope.forums.addresses import ACTION, PROFILE, local_part, shape, split_page, thread_key
from needscope.forums.bodies import is_quote, linked_post
from needscope.forums.frames import Frame, frames_around
from needscope.forums.lone_posts import SENTENCE, is_notice, lone_post
from needscope.forums.outline import BODY_NAME, Node, Outline, Span, is_in, span
from needscope.forums.page import Page
from needscope.forums.times import is_time

REPLY_NAME = re.compile(r"comment|answer|repl|antwort|kommentar|response")
NO_BODY = frozenset(["#text", "a", "b", "br", "h1", "h2", "h3", "h4", "i", "img", "option", "strong", "time"])
APART = frozenset(["td", "th", "h1", "h2", "h3", "h4", "header", "footer", "aside", "dl", "nav", "form"])
PERMALINK = re.compile(r"\W*(re|aw|post|reply|comment|permalink|link|in reply|view|beitrag)\b.*|[\W\d]*", re.I)
ROW_TITLE = re.compile(r"(forum|board|topic|thread|question)[-_]*(title|name)")
GROUPS_TO_TRY = 40


def find_frames(page: Page) -> tuple[list[Frame], Frame | None, bool]:
    """The posts that are alike, an opening post in other markup before them, and whether the page has a list."""
    outline = page.outline
    groups = _groups(outline)
    frames, lists = _best_group(page, groups)
    narrowed = _narrowed(outline, frames, groups)
    # Two or three boxes of a page's layout can look alike by chance.
    if _are_posts(outline, narrowed):
        before = (0, min(frame.spans[0][0] for frame in frames))
        opener = None if split_page(page.url)[1] else lone_post(page, before, lists, is_extra=True)
        return narrowed, opener, bool(lists)
    if not (found := lone_post(page, (0, len(outline.nodes)), lists)) or _is_lone_row(page, found):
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
        worth = [_worth(outline.content(*_own(frame))) for frame in frames]
        is_named = bool(BODY_NAME.search(group[-1].names))
        score = sum(map(math.prod, zip(signed, worth, strict=True))) * fmean(signed) * (1.15 if is_named else 1)
        # Posts stand in one list. Many small sets are the columns of each post.
        lists_used = len({frame.box.parent for frame in frames if not frame.under})
        score *= 0.5 if lists_used > max(1 + (len(frames) < 4), 0.3 * len(frames)) else 1
        if fmean(signed) >= (0.3 if is_named else 0.5) and _count_alike(outline, frames) >= max(2, 0.6 * len(frames)):
            scored.append((score, frames))
    lists: list[Span] = []
    for score, frames in sorted(scored, key=lambda pair: -pair[0]):
        if 2 * sum(is_in(frame.body, lists) for frame in frames) >= len(frames):
            continue
        if rows := _list_rows(page, frames):
            lists += [
                part for frame in rows if len(rows) > 2 or outline.content(*frame.spans) < 300 for part in frame.spans
            ]
        elif score > 0.1 and not all(frame.body.in_margin for frame in frames):
            if _are_boxes_of_lists(page, frames, [other for _, other in scored]):
                continue
            return [frame for frame in frames if _signed(outline, frame) or _is_like_rest(frame, frames)], lists
    return [], lists


def _own(frame: Frame) -> list[Span]:
    """The body without the replies that are nested in it."""
    start, end = span(frame.body)
    return [(max(start, first), min(end, last)) for first, last in frame.spans if first < end and last > start]


def _signed(outline: Outline, frame: Frame) -> float:
    if frame.box.parent is None and not frame.body.parent:
        return 0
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


def _list_rows(page: Page, frames: Sequence[Frame]) -> list[Frame]:
    """The frames that lead to another page by a title of their own, if most do."""
    titled = {frame: found for frame in frames if (found := _title_link(page, frame))}
    titles, targets = ({pair[place] for pair in titled.values()} for place in (0, 1))
    is_brief = fmean(page.outline.content(*frame.spans) for frame in frames) < 600
    return list(titled) if is_brief and len(targets) >= 0.6 * len(frames) and len(titles) >= 0.5 * len(frames) else []


def _are_boxes_of_lists(page: Page, frames: Sequence[Frame], groups: Sequence[Sequence[Frame]]) -> bool:
    """Such as "Latest threads" and "Similar threads", whose rows are full of dates and names."""
    crowded = [frame for frame in frames if page.outline.count_dates(*_own(frame)) > 2]
    if not crowded or 2 * len(crowded) < len(frames) - 1:
        return False
    rows = {row.body for group in groups if len(group) > len(frames) for row in _list_rows(page, group)}
    return 2 * sum(sum(is_in(row, _own(frame)) for row in rows) > 2 for frame in crowded) >= max(2, len(frames) - 1)


def _is_heading(link: Node) -> bool:
    line = (link, *islice(link.ancestors(), 2))
    return any(node.tag in ("h2", "h3", "h4") or ROW_TITLE.search(node.names) for node in line)


def _is_lone_row(page: Page, frame: Frame) -> bool:
    """A list of one board has a description and the byline of its last post, under a link to it."""
    outline = page.outline
    links = (node for node in outline.within(*frame.spans) if node.tag == "a" and node.start < frame.body.end)
    return outline.content(span(frame.body)) < 300 and any(
        _is_heading(link)
        and outline.size_between(link, frame.body) < 20
        and page.title not in outline.text(link)
        and _title_link(page, Frame(link, link, [span(link)]))
        for link in links
    )


def _title_link(page: Page, frame: Frame) -> tuple[str, str] | None:
    outline = page.outline
    early = min(80, max(25, 0.3 * outline.content(*frame.spans)))
    for node in outline.within(*frame.spans):
        if node.tag != "a" or node in outline.authors:
            continue
        text, href = outline.text(node), node.element.get("href", "")
        if not (url := page.onward(href)) or thread_key(url).startswith(f"{thread_key(page.url)}/post"):
            continue
        path, words = local_part(url), len(text.split()) + (outline.size(node) - len(text)) / 4
        has_id = bool(re.search(r"\d", re.sub(r"%..", "", path)))
        is_title = _is_heading(node) or (words >= 3 and (has_id or "=" not in path))
        is_title = is_title or (has_id and (words >= 2 or bool(re.search("t(opic|hread)|forum|board", path))))
        is_byline = len(text) < 20 and PERMALINK.fullmatch(text)
        is_own = thread_key(url) == thread_key(page.url) or (linked_post(href) and page.title in text)
        in_sentence = node.parent and any(
            other.text and outline.weights[other.start] > 25
            for other in outline.within((node.parent.start, node.start))
        )
        if is_own or in_sentence or PROFILE.search(path) or ACTION.search(path):
            continue
        if is_title and not (is_byline or is_time(text)) and outline.content((frame.spans[0][0], node.start)) <= early:
            return text, href
        # "Read more", leading to a page of this page's kind.
        if page.url and shape(url) == shape(page.url) and shape(url).count("/") and not re.search("#|[?&]", href):
            return url, url
    return None


def _narrowed(outline: Outline, frames: list[Frame], groups: Sequence[tuple[Node, ...]]) -> list[Frame]:
    """Move each body inward, to an element that the posts have in common and that leaves none of their words outside."""
    owner = {node: frame for frame in frames for node in outline.within(*_own(frame))}
    totals = {frame: outline.content(*_own(frame)) for frame in frames}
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
