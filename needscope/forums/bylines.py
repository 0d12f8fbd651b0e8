"""Picks each post's author, role, time and anchor from what surrounds its text, by comparing the page's posts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from lxml.etree import _Element as Element

from needscope.forums.addresses import ACTION, LOGIN, PROFILE
from needscope.forums.bodies import BLOCKS, is_quote, linked_post
from needscope.forums.frames import Frame
from needscope.forums.outline import AUTHOR, OTHER_DATE, TIME_ATTRIBUTES, Node, Outline, span, without
from needscope.forums.page import Page
from needscope.forums.reading import Post
from needscope.forums.selectors import text_of
from needscope.forums.times import Clock, find_times, first_time

BY = r"(?:\b(?:by|von|from|par|por)\b|作者|提问者|回答者|发帖人|用户|网友)[:：]?"
NAME_AFTER_BY = re.compile(
    rf"{BY} ?(\w.{{0,38}}?)(?= (?:on|am|at|le)\b| ?[,|·•»(–—]| -|\s*$|\s+\S*(?:时间|发表))", re.I
)
NAME_FIRST = re.compile(
    r"\W{0,3}(\w.{0,38}?)(?: (?:says|said|wrote|schrieb|posted|asked|replied|on|am)\b"
    r"| ?(?:发表于|说[:：]|[,|·•»(–—])| -|\s*$)",
    re.I,
)
SPEECH = re.compile(rf"\W*(?:(?:posted |written )?{BY}|says|said|wrote|schrieb|date|on|am|at|说|发表于)?\W*", re.I)
NOT_A_NAME = re.compile(
    r"[\W\d]*(?:(?:reply|quote|report|share|like|permalink|link|profile|view .*|send .*|pm|e-?mail"
    r"|www|top|online|offline"
    r"|posted|asked|answered|date|\w{0,2}时间|by|on|posts?|says|joined|location|antworten|zitieren"
    r"|melden|profil|erstellt|回复|引用|举报|发表于|楼主?"
    r"|likes?|replies|mon|tue|wed|thu|fri|sat|sun|registriert seit|join date|member since|只看该作者"
    r"|re:.*|aw:.*)[\W\d]*)?|.*[:：?]|.*: .*|\d\d?h\d\d",
    re.I,
)
NOT_THE_AUTHOR = re.compile(
    r"title|rank|role|group|badge|status|location|count|stats|like|thank|edit|react|subject|mention"
)
ROLE = re.compile(r"role|rank|job|(user|member|author|doctor|poster)[-_]*(title|group|type|status|badge)|badge")
IN_REPLY = re.compile(r"(in )?(reply|replying|replied|response) to|antwort auf|^parent$|回复 ?@?\S+", re.I)
ANCHOR = re.compile(r"\D*?(\d+)\D*|.*?[-_](\d+)|.*?([0-9a-f]{8}[0-9a-f-]*)")
POST_NAME = re.compile(r"post|comment|msg|message|reply|answer|entry|beitrag|^[pcmr]?[-_]?\d", re.I)
ANCHOR_ATTRIBUTES = ("data-post-id", "data-postid", "data-comment-id", "data-id", "id", "name")
PARENT_ATTRIBUTES = ("data-parent-id", "data-parent", "data-parentid", "data-reply-to", "data-in-reply-to")


@dataclass
class Byline:
    post: Post = field(default_factory=Post)
    # The parts of the byline that stand among the post's own words.
    inside: list[Element | str] = field(default_factory=list)


@dataclass
class _Candidate:
    node: Node
    value: str
    score: float


def read_bylines(page: Page, frames: Sequence[Frame]) -> list[Byline]:
    outline, clock = page.outline, Clock(page.now, page.language, None)
    bylines = [Byline() for _ in frames]
    dates = _choose(frames, lambda frame: _dates(outline, frame), lambda found: _orderliness(found, clock))
    authors = _choose(
        frames, lambda frame: (one for one in _authors(outline, frame) if one.value != page.title), _variety
    )
    anchors = _choose(frames, lambda frame: _anchors(outline, frame), _distinctness)
    for byline, frame, date, author, anchor in zip(bylines, frames, dates, authors, anchors, strict=True):
        post = byline.post
        post.author, post.post_id = author.value if author else "", anchor.value if anchor else ""
        if date:
            post.time_text, post.time_code = date.value, time_code(date.node.element)
        around = list(outline.within(*without(frame.spans, [span(frame.body)])))
        roles = (node for node in around if ROLE.search(node.names) and 0 < outline.size(node) < 60)
        post.role = next((text for node in roles if post.author not in (text := outline.text(node))), "")
        post.parent_id = _stated_parent(outline, frame, around)
        for found in (date, author):
            if found and frame.body.holds(found.node):
                byline.inside += _line_of(outline, found.node, frame.body)
    return bylines


def time_code(element: Element) -> str:
    """The time that the element, or one just in or around it, gives to programs or shows in a tooltip."""
    parent = element.getparent()
    for near in (*list(element.iter())[:6], *([parent] if parent is not None else [])):
        for name in (*TIME_ATTRIBUTES, "content"):
            if re.match(r"\d{4}-\d\d-\d\d|\d{10}", code := near.get(name, "").strip()):
                return code
        title = near.get("title", "")
        if (found := first_time(title)) and found["whole"] and not OTHER_DATE.search(title):
            return title if re.fullmatch(r"\d{4}-\d\d-\d\d[T ][\d:.Z+-]+", title) else found[0]
    return ""


def anchor_in(text: str) -> str:
    found = ANCHOR.fullmatch(text)
    return found[found.lastindex or 0] if found else ""


def _choose(
    frames: Sequence[Frame],
    candidates_of: Callable[[Frame], Iterator[_Candidate]],
    merit: Callable[[list[_Candidate]], float],
) -> list[_Candidate | None]:
    """The best candidate of each post. It gains by standing where the other posts have one, and by their `merit`."""

    def place(candidate: _Candidate, frame: Frame) -> object:
        node = candidate.node
        return node.depth - frame.body.depth, node.tag, node.parent and node.parent.tag, node.start < frame.body.start

    found = {frame: list(candidates_of(frame)) for frame in frames}
    columns: dict[object, dict[Frame, _Candidate]] = defaultdict(dict)
    for frame, candidates in found.items():
        for candidate in candidates:
            columns[place(candidate, frame)].setdefault(frame, candidate)
    gains = {
        key: max(0.8, 2 * len(column) / len(frames)) + merit(list(column.values())) for key, column in columns.items()
    }
    chosen: list[_Candidate | None] = []
    for frame, candidates in found.items():
        scores = [one.score + gains[place(one, frame)] - min(rank, 5) / 5 for rank, one in enumerate(candidates)]
        chosen.append(candidates[scores.index(max(scores))] if scores and max(scores) > 0 else None)
    return chosen


def _variety(column: list[_Candidate]) -> float:
    """Names differ from post to post, and ranks and labels much less."""
    count = len({candidate.value for candidate in column})
    return 0.5 + count / len(column) if count > 1 else 0


def _distinctness(column: list[_Candidate]) -> float:
    return 0 if len({candidate.value for candidate in column}) == len(column) else -10


def _orderliness(column: list[_Candidate], clock: Clock) -> float:
    """Posts are mostly in the order of their times, and the days on which their authors joined are not."""
    column = column[:8]
    clock.learn_order([candidate.value for candidate in column])
    times = [clock.read_code(time_code(one.node.element)) or clock.read(one.value) for one in column]
    steps = [later > earlier for earlier, later in pairwise(filter(None, times)) if later != earlier]
    return 0 if len(steps) > 1 and len(set(steps)) > 1 else 1.5 if steps and steps[0] else 1


def _near(outline: Outline, frame: Frame) -> Iterator[tuple[Node, float]]:
    """The frame's nodes, each with the penalty for where it stands. In the text, only its two ends may be a byline."""
    body, quote_end = frame.body, 0
    # An opening post's frame may be the whole page, with the site's own header.
    above = outline.within((0, 0 if frame.box.parent else body.start))
    top = next((node.start for node in above if node.tag == "h1"), 0)
    for node in outline.within(*frame.spans):
        if not body.holds(node):
            distance = outline.content((node.end, body.start) if node.end <= body.start else (body.end, node.start))
            is_above_title = node.start < top
            yield node, 3.0 if is_above_title else min(3.0, max(0.0, distance - 200) / 100)
        elif node is not body and node.start >= quote_end:
            if not node.text and is_quote(node.element):
                quote_end = node.end
            elif min(outline.content((body.start, node.start)), outline.content((node.end, body.end))) < 60:
                yield node, 2.5


def _dates(outline: Outline, frame: Frame) -> Iterator[_Candidate]:
    for node, penalty in _near(outline, frame):
        if node in outline.dates:
            text = _written_time(outline, node)
            names = " ".join(near.names for near in (node, *list(node.ancestors())[:2]))
            is_named = bool(re.search("publish|creat|date|time|posted", names))
            has_clock = bool(re.search(r"\d[:h]\d\d", text + time_code(node.element)))
            yield _Candidate(node, text, 1 + is_named + has_clock - penalty)


def _written_time(outline: Outline, node: Node) -> str:
    """A date and its clock may be in separate elements of one line."""
    own = outline.text(node)
    block = next((near for near in (node, *node.ancestors()) if near.tag in BLOCKS), node)
    before, after = (
        [other.text for other in outline.within(part) if other.text]
        for part in ((max(block.start, node.start - 8), node.start), (node.end, min(block.end, node.end + 8)))
    )
    lead = " ".join([*before, ""])[-40:]
    line = lead + " ".join([own, *after])[:150]
    times = (found for found in find_times(line) if found.end() > len(lead) and found.start() < len(lead) + len(own))
    return next((found[0].strip() for found in times), own if len(own) < 60 else "")


def _authors(outline: Outline, frame: Frame) -> Iterator[_Candidate]:
    for node, penalty in _near(outline, frame):
        if not node.text or len(node.text) > 110:
            continue
        name, score = node.text, -1.5
        line = [near for near in list(node.ancestors())[:3] if outline.size(near) < outline.size(node) + 60]
        if node in outline.dates or re.match(rf"(posted |written |asked )?{BY} ?\w", name, re.I):
            time = first_time(name)
            lead = name[: time.start()] if time else name
            if not (found := NAME_AFTER_BY.search(lead) or NAME_FIRST.match(lead)):
                continue
            name, score = found[1], 1.0 if found.re is NAME_AFTER_BY else -1.0
        if len(name) > 40 or NOT_A_NAME.fullmatch(name) or any(near in outline.dates for near in line[:1]):
            continue
        href = next((near.element.get("href", "") for near in line if near.tag == "a"), "")
        before = outline.text_before(node)[-30:]
        score += 3 * bool(PROFILE.search(href)) - 2 * bool(ACTION.search(href))
        score += next((2.5 - place / 2 for place, near in enumerate(line) if AUTHOR.search(near.names)), 0)
        score -= 3 * any(NOT_THE_AUTHOR.search(near.names) and not re.search("name", near.names) for near in line[:2])
        score += any(near.tag in ("b", "strong", "cite", "h3", "h4", "h5", "dt") for near in line) + bool(href) / 2
        if re.search(r"edit|thank|like|bearbeitet|编辑", before, re.I) or IN_REPLY.search(before):
            score -= 3 * (not NOT_A_NAME.fullmatch(before))
        elif re.search(rf"{BY}$", before, re.I):
            score += 2
        score += any(outline.count_dates(span(near)) for near in line) - 3 * bool(href == "/" or LOGIN.search(href))
        after = next((other.text for other in outline.within((node.end, node.end + 4)) if other.text), "")
        score += 2 * bool(re.match(r"(says|said|wrote|writes|asked|replied|schrieb)\b|说|发表于", after, re.I))
        if (penalty < 2.5 or score > -0.6) and not (href and any("crumb" in near.names for near in node.ancestors())):
            yield _Candidate(
                node,
                name.strip("@ "),
                score - min(penalty, 1.5) - (len(name.split()) > 3) - 3 * (len(name.encode()) < 2),
            )


def _anchors(outline: Outline, frame: Frame) -> Iterator[_Candidate]:
    body = frame.body
    line = [node for node in (body, *body.ancestors()) if frame.box.holds(node)]
    beside = (node for node in outline.within(*without(frame.spans, [span(body)])) if node.tag == "a")
    for node in (*line, *beside):
        for name in ANCHOR_ATTRIBUTES:
            text = node.element.get(name, "")
            if (anchor := anchor_in(text)) and not re.search("user|author|member|thread|topic|ctl", text, re.I):
                yield _Candidate(node, anchor, (node.tag != "a") + 2.0 * bool(POST_NAME.search(f"{text} {name}")) - 1)
                break
        else:
            is_permalink = node.tag == "a" and not IN_REPLY.search(
                f"{outline.text_before(node)} {text_of(node.element)}"
            )
            if is_permalink and (anchor := linked_post(node.element.get("href", ""))):
                yield _Candidate(node, anchor, -1.0)


def _stated_parent(outline: Outline, frame: Frame, around: Sequence[Node]) -> str:
    for node in (frame.body, *frame.body.ancestors()):
        if frame.box.holds(node) and (stated := next(filter(None, map(node.element.get, PARENT_ATTRIBUTES)), "")):
            return anchor_in(stated).lstrip("0")
    for node in around:
        if node.tag == "a" and (anchor := linked_post(node.element.get("href", ""))):
            names = f"{node.names} {node.parent.names if node.parent else ''}"
            labels = (outline.text(node), outline.text_before(node)[-20:], node.element.get("title", ""))
            is_action = ACTION.search(node.element.get("href", "").partition("#")[0])
            if not is_action and (re.search("parent|reply-?_?to", names) or any(map(IN_REPLY.search, labels))):
                return anchor
    return ""


def _line_of(outline: Outline, node: Node, body: Node) -> list[Element | str]:
    """The largest part of the body around a piece of the byline that has no words of the post."""
    while node.parent and node.parent is not body and outline.content(span(node.parent)) < 40:
        node = node.parent
    beside = [other for other in outline.within((max(0, node.start - 2), node.end + 1)) if body.holds(other)]
    joining = [other.text for other in beside if other.text and SPEECH.fullmatch(other.text)]
    # So has whatever stands before the byline, such as the post's number.
    leading = [child for child in outline.children(body) if child.end <= node.start and not child.text]
    is_first = outline.content((body.start, node.start)) < 10
    return [node.text or node.element, *joining, *(child.element for child in leading if is_first)]
