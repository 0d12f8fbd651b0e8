"""Given the texts of a page's posts, finds the part of the page that belongs to each, and which is under which."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from needscope.forums.outline import Node, Outline, Span, span, without

INDENT_STYLE = re.compile(r"(?:margin|padding)-(?:left|inline-start):\s*(\d+(?:\.\d+)?)")
INDENT_NAME = re.compile(r"(?:depth|level|indent|nest(?:ed|ing)?|tiefe|ebene)[-_]*(\d+)|(?:^|\s)(indented)(?:\s|$)")
INDENT_ATTRIBUTES = ("data-depth", "data-level", "data-indent", "depth", "indent", "aria-level")


@dataclass(eq=False)
class Frame:
    body: Node
    # The largest element that is this post's, though it may hold the replies to it.
    box: Node
    # Where its byline may be: the box without those replies, and any rows beside the box that belong to it.
    spans: list[Span] = field(default_factory=list)
    under: "Frame | None" = None

    @property
    def own(self) -> list[Span]:
        """The body without the replies that are nested in it."""
        start, end = span(self.body)
        return [(max(start, first), min(end, last)) for first, last in self.spans if first < end and last > start]


def frames_around(outline: Outline, bodies: Sequence[Node]) -> list[Frame]:
    """`bodies` are in the page's order."""
    frames = [Frame(body, box) for body, box in zip(bodies, _boxes(bodies), strict=True)]
    inner: dict[Frame, list[Span]] = {frame: [] for frame in frames}
    open_frames: list[Frame] = []
    for frame in sorted(frames, key=lambda frame: frame.box.start):
        while open_frames and not open_frames[-1].box.holds(frame.box):
            open_frames.pop()
        if open_frames:
            frame.under = open_frames[-1]
            inner[frame.under].append(span(frame.box))
        open_frames.append(frame)
    for frame in frames:
        frame.spans = without([span(frame.box)], inner[frame])
    if len(frames) > 1:
        _add_rows_beside(outline, frames)
    return frames


def _boxes(bodies: Sequence[Node]) -> list[Node]:
    """For each body, the highest element in which no other body is as near the top."""
    shallowest: dict[Node, tuple[int, int]] = {}
    for body in sorted(bodies, key=lambda body: body.depth):
        for node in (body, *body.ancestors()):
            depth, count = shallowest.get(node, (body.depth, 0))
            if depth < body.depth or count > 1:
                break
            shallowest[node] = (depth, count + 1)
    boxes = []
    for box in bodies:
        alone = (box.depth, 1)
        while box.parent and shallowest.get(box.parent) == alone:
            box = box.parent
        boxes.append(box)
    return boxes


def _add_rows_beside(outline: Outline, frames: Sequence[Frame]) -> None:
    """In a table or a flat list, a post's byline is a sibling of its text, on the side where the ends have one."""
    lacks_date = sum(not outline.count_dates(*without(frame.spans, [span(frame.body)])) for frame in frames)
    lacks_author = sum(not outline.count_authors(*without(frame.spans, [span(frame.body)])) for frame in frames)
    if 2 * max(lacks_date, lacks_author) <= len(frames):
        return
    rows: dict[Node, list[Frame]] = {}
    for frame in frames:
        if frame.box.parent:
            rows.setdefault(frame.box.parent, []).append(frame)
    for parent, members in rows.items():
        siblings = list(outline.children(parent))
        places = {node: place for place, node in enumerate(siblings)}
        own = [places[frame.box] for frame in members]
        gaps = Counter(later - earlier - 1 for earlier, later in pairwise(own))
        if not gaps or not (gap := gaps.most_common(1)[0][0]):
            continue
        # As many rows lead a post as stand before the first one in the same form as before the second.
        lead = 0
        while lead < min(gap, own[0]) and _alike(outline, siblings[own[0] - lead - 1], siblings[own[1] - lead - 1]):
            lead += 1
        for frame, place, before, after in zip(
            members, own, [-1, *own], [*own[1:], len(siblings) + lead], strict=False
        ):
            first, last = max(before + 1, place - lead), max(place, min(after - lead - 1, place + gap - lead))
            beside = [(siblings[first].start, frame.box.start), (frame.box.end, siblings[last].end)]
            frame.spans = sorted(frame.spans + beside)


def _alike(outline: Outline, one: Node, other: Node) -> bool:
    marks = [(node.tag, bool(outline.count_dates(span(node)))) for node in (one, other)]
    return marks[0] == marks[1]


def nest(outline: Outline, frames: Sequence[Frame]) -> None:
    """Settle `under`: by nesting where boxes are in boxes of their own kind, or else by indentation."""
    for frame in frames:
        if frame.under and frame.under.box.parent is None and not _is_nested(frame.body, frame.under.body):
            frame.under = None  # An opening post's box is the whole page, whether or not the replies are in it.
    if any(frame.under for frame in frames):
        return
    indents = [_indent(outline, frame) for frame in frames]
    above: list[tuple[float, Frame]] = []
    for indent, frame in zip(indents, frames, strict=True):
        while above and above[-1][0] >= indent:
            above.pop()
        frame.under = above[-1][1] if above else None
        above.append((indent, frame))


def _is_nested(reply: Node, opener: Node) -> bool:
    def kind(node: Node) -> tuple[str, str]:
        return node.tag, node.element.get("class", "").partition(" ")[0]

    shared = next(node for node in (opener, *opener.ancestors()) if node.holds(reply))
    inner = [node for node in (reply, *reply.ancestors()) if node.depth > shared.depth]
    return kind(shared) != ("div", "") and kind(shared) in map(kind, inner)


def _indent(outline: Outline, frame: Frame) -> float:
    line = [node for node in (frame.body, *frame.body.ancestors()) if frame.box.holds(node)]
    # Old layouts push a post to the right with an empty cell or picture before it.
    spacers = [node for node in outline.within((frame.box.start, frame.body.start)) if node.tag in ("td", "img")]
    total = sum(_stated_indent(node) for node in line)
    for node in spacers:
        if not outline.size(node) and re.search(r"ind|spacer|blank|\bs\.gif", node.names + node.element.get("src", "")):
            width = node.element.get("width", "")
            total += _stated_indent(node) + (int(width) if width.isdecimal() else 0)
    return total


def _stated_indent(node: Node) -> float:
    numbers = [*map(node.element.get, INDENT_ATTRIBUTES), *INDENT_STYLE.findall(node.element.get("style", ""))]
    if not re.search("user|member|trust|rank", node.names):  # A member has a level too.
        numbers += [number or "1" for number, _ in INDENT_NAME.findall(node.names)]
    return sum(float(number) for number in numbers if number and re.fullmatch(r"\d+(\.\d+)?", number))
