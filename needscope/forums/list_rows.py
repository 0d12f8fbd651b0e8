"""Tells the rows of a list, which also have a text, a name and a date, from posts."""

import re
from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from needscope.forums.addresses import ACTION, PROFILE, local_part, shape, thread_key
from needscope.forums.bodies import linked_post
from needscope.forums.frames import Frame
from needscope.forums.outline import Node, Span, is_in, span
from needscope.forums.page import Page
from needscope.forums.times import is_time

PERMALINK = re.compile(r"\W*(re|aw|post|reply|comment|permalink|link|in reply|view|beitrag)\b.*|[\W\d]*", re.I)
ROW_TITLE = re.compile(r"(forum|board|topic|thread|question)[-_]*(title|name)")


def table_rows(page: Page) -> list[Span]:
    """Rows of three or more cells with a title and hardly any other words. One is enough to make a list."""
    outline = page.outline
    rows = (
        node
        for node in outline.nodes
        if node.tag == "tr" and len(node.element) > 2 and outline.count_dates(span(node)) and outline.size(node) < 400
    )
    bare = (Frame(row, row, [span(row)]) for row in rows if outline.content(span(row)) < 60)
    return [span(frame.box) for frame in bare if _title_link(page, frame) or _leads_onward(page, frame.box)]


def _leads_onward(page: Page, row: Node) -> bool:
    """A row that starts with a link, however short, and has a cell that only counts."""
    outline = page.outline
    first = next((node for node in outline.within(span(row)) if node.text), row)
    href = next((node.element.get("href", "") for node in first.ancestors() if node.tag == "a"), "")
    counts = any(re.fullmatch(r"[\d,.]+ ?[^\W\d]*", outline.text(cell)) for cell in outline.children(row))
    return counts and bool(page.onward(href)) and not PROFILE.search(local_part(href)) and not linked_post(href)


def list_rows(page: Page, frames: Sequence[Frame]) -> list[Frame]:
    """The frames that lead to another page by a title of their own, if most do."""
    titled = {frame: found for frame in frames if (found := _title_link(page, frame))}
    titles, targets = ({pair[place] for pair in titled.values()} for place in (0, 1))
    is_brief = fmean(page.outline.content(*frame.spans) for frame in frames) < 600
    return list(titled) if is_brief and len(targets) >= 0.6 * len(frames) and len(titles) >= 0.5 * len(frames) else []


def are_boxes_of_lists(page: Page, frames: Sequence[Frame], groups: Sequence[Sequence[Frame]]) -> bool:
    """Such as "Latest threads" and "Similar threads", whose rows are full of dates and names."""
    crowded = [frame for frame in frames if page.outline.count_dates(*frame.own) > 2]
    if not crowded or 2 * len(crowded) < len(frames) - 1:
        return False
    rows = {row.body for group in groups if len(group) > len(frames) for row in list_rows(page, group)}
    return 2 * sum(sum(is_in(row, frame.own) for row in rows) > 2 for frame in crowded) >= max(2, len(frames) - 1)


def _is_heading(link: Node) -> bool:
    line = (link, *islice(link.ancestors(), 2))
    return any(node.tag in ("h2", "h3", "h4") or ROW_TITLE.search(node.names) for node in line)


def is_lone_row(page: Page, frame: Frame) -> bool:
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
