"""Finds a post that no other on its page resembles: an unanswered one, or a question above its answers."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice

from needscope.forums.bodies import BLOCKS, is_quote
from needscope.forums.frames import Frame
from needscope.forums.outline import BODY_NAME, Node, Outline, Span, is_in, span, without
from needscope.forums.page import Page

SENTENCE = re.compile(r"[.?!。？！，]|(\S+ ){7}|[^\x00-\u2fff]{6}")
NOTICE = re.compile(
    r"started by|thread starter|your password|erstellt von|(topic|thread) (is"
    r"|has been) (now )?(archived|closed|locked)|javascript|cookies"
    r"|\b(log|sign) ?(in|up)\b|registrier|登录|\d (replies|views|antworten|aufrufe)|join(ed:| date)"
    r"|users browsing|posts: \d",
    re.I,
)
REPLY_NAME = re.compile(r"comment|answer|repl|antwort|kommentar|response")
PARAGRAPHS = frozenset(["p", "li", "ul", "ol", "pre", "center", "figure", "details"])
HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
# The most text, in bytes, that may stand between a post and its byline: a long profile.
REACH = 500


def lone_post(page: Page, region: Span, lists: Sequence[Span], is_extra: bool = False) -> Frame | None:
    """The run of text that is longest and closest to a byline. One beside other posts has to be surer."""
    outline = page.outline
    dates, authors = (
        sorted(
            (node for node in marks if is_in(node, [region]) and not is_in(node, lists)), key=lambda node: node.start
        )
        for marks in (outline.dates, outline.authors)
    )
    titles = [node for node in outline.within(region) if node.text == page.title and node.parent]
    title = next((node for node in titles if HEADINGS & {near.tag for near in node.ancestors()}), None)
    best, best_score = None, 0.0
    for body in _text_blocks(outline, region):
        content, text = outline.content(*without([span(body)], sorted(lists))), outline.text(body)
        (date, date_gap), (author, author_gap) = (_nearest(outline, marks, body) for marks in (dates, authors))
        is_named = any(BODY_NAME.search(node.names) for node in (body, *list(body.ancestors())[:1]))
        is_under_title = bool(title and title.start < body.end and _gap(outline, title, body) < REACH)
        is_prose = bool(SENTENCE.search(text)) and content > max(12, 0.4 * outline.size(body))
        is_reply = bool(region[0]) and any(
            REPLY_NAME.search(node.names) for node in (body, *islice(body.ancestors(), 2))
        )
        is_placed = (is_under_title or is_extra) and (date_gap < 100 or (is_named and is_prose))
        if not content or is_in(body, lists) or bool(date) + bool(author) + is_placed < 2:
            continue
        if is_extra and (
            is_notice(text) or body.tag in ("ul", "li") or not (is_prose or is_reply) or not (is_named or content > 50)
        ):
            continue
        is_above_title = bool(title and body.end <= title.start)
        if is_above_title and is_extra:
            continue
        score = math.sqrt(min(content, 2000)) * content / outline.size(body) * (1.5 if is_named else 1)
        score *= (0.15 + 1 / (1 + date_gap / 100)) * (0.3 + 1 / (1 + author_gap / 200))
        score *= 0.3 ** (is_notice(text) + is_above_title + (not is_prose))
        if score > best_score:
            marks = [node for node in (date, author) if node]
            box = next(node for node in (body, *body.ancestors()) if all(map(node.holds, marks)))
            end = max(node.end for node in (body, *marks))
            end = (
                box.end
                if outline.content((end, box.end)) < 200 and not outline.count_dates((min(end + 3, box.end), box.end))
                else end
            )
            start = max(box.start, region[0], min(node.start for node in (body, *marks)) - 40)
            best, best_score = Frame(body, box, without([(start, min(end, region[1]))], sorted(lists))), score
    return best


def is_notice(text: str) -> bool:
    return len(text) < 250 and bool(NOTICE.search(text)) and not re.search(r"\b(I|my|ich|meine?)\b|我", text)


def _gap(outline: Outline, mark: Node, body: Node) -> float:
    if body.holds(mark):  # A byline stands at one end of the text.
        return 5 * min(outline.content((body.start, mark.start)), outline.content((mark.end, body.end)))
    return outline.size_between(mark, body) if mark.start < body.start else 2 * outline.size_between(body, mark)


def _nearest(outline: Outline, marks: Sequence[Node], body: Node) -> tuple[Node | None, float]:
    places = [bisect_left(marks, edge, key=lambda node: node.start) for edge in span(body)]
    gaps = [(mark, _gap(outline, mark, body)) for place in places for mark in marks[max(0, place - 1) : place + 1]]
    return min((pair for pair in gaps if pair[1] < REACH), key=lambda pair: pair[1], default=(None, math.inf))


def _text_blocks(outline: Outline, region: Span) -> Iterator[Node]:
    """The elements that hold running text, directly or in paragraphs."""
    seen = set()
    for node in outline.within(region):
        if not outline.weights[node.start] or node.in_link or node.in_margin:
            continue
        line = [near for near in node.ancestors() if near.parent and region[0] <= near.start and near.end <= region[1]]
        blocks = [near for near in line if near.tag in BLOCKS or BODY_NAME.search(near.names)]
        if not blocks or blocks[0].tag in HEADINGS:
            continue
        block = blocks[0]
        for outer in blocks[1:]:
            adds_byline = any(
                count(span(outer)) > count(span(block)) for count in (outline.count_dates, outline.count_authors)
            )
            is_part = block.tag in PARAGRAPHS or is_quote(block.element) or (block.tag == "div" and not block.names)
            has_more = outline.content(span(outer)) > outline.content(span(block))
            is_paragraph = (
                block.tag == "p"
                and sum(child.tag == "p" and outline.content(span(child)) > 3 for child in outline.children(outer)) > 1
            )
            if not (is_part or (is_quote(outer.element) and has_more)) or (adds_byline and not is_paragraph):
                break
            block = outer
        if block not in seen:
            seen.add(block)
            yield block
