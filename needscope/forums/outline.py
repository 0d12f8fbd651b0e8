"""A page as a flat list of elements and texts, weighed for how much each looks like a member's own words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile

from lxml import etree
from lxml.etree import _Element as Element

from needscope.forums.addresses import LOGIN, PROFILE
from needscope.forums.bodies import NO_TEXT, SIGNATURE, is_hidden
from needscope.forums.times import first_time

TEXT = "#text"
MARGIN = re.compile(
    SIGNATURE
    + r"|side-?bar($|[\s_-])|(^|[\s_-])(nav|navbar|navigation|menu|footer|related|similar|recommend\w*|popular|trending"
    r"|cookies?|consent|modal|popup|dropdown|banner|advert\w*|ads?|newsletter|copyright|disclaimer"
    r"|pagination|pager|alert|notices?)"
    r"($|[\s_-])|crumb"
)
BODY_NAME = re.compile(r"text|body|content|message|msg|comment|post|answer|question|reply|beitrag|inhalt|desc|detail")
NO_WORDS = re.compile(r"[-_=*|·•#,. \d]+|\d\d?[:h]\d\d( ?[ap]m)?", re.I)
LAYOUT = re.compile(r"(has|with|no|without)[_-]*(side|nav|menu|footer|banner|ads)|layout")
AUTHOR = re.compile(
    r"author|autor|user-?_?(name|link)|nick|poster|creator|byline|(^|[\s_-])(user|name|member|by|doctor)($|\s)"
)
# A date after these words is not the post's.
OTHER_DATE = re.compile(
    r"join|regist|since|seit|last (seen|visit|activ|log|online)|edit|modifi|updated|bearbeitet"
    r"|geändert|注册|登录|编辑|加入"
    r"|currently|time (is )?now|current time|aktuelle zeit|es ist jetzt|现在时间",
    re.I,
)
TIME_ATTRIBUTES = ("datetime", "data-timestamp", "data-time", "data-utc", "data-date")

Span = tuple[int, int]


class Node:
    """An element or a piece of text. Its descendants are the outline's nodes from `start` up to `end`."""

    __slots__ = ("depth", "element", "end", "in_link", "in_margin", "names", "parent", "path", "start", "tag", "text")

    def __init__(self, element: Element, parent: "Node | None", start: int, text: str = "") -> None:
        self.element, self.parent, self.text = element, parent, text
        self.start, self.end = start, start + 1
        self.tag: str = TEXT if text else element.tag
        self.depth: int = parent.depth + 1 if parent else 0
        # Equal for the nodes that the same tags lead to.
        self.path: int = hash((parent.path if parent else 0, self.tag))
        self.names = "" if text else " ".join(filter(None, map(element.get, ("class", "id", "itemprop")))).lower()
        self.in_link: bool = bool(parent and parent.in_link) or (self.tag == "a" and "href" in element.attrib)
        self.in_margin = False

    def holds(self, other: "Node") -> bool:
        return self.start <= other.start < self.end

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class Outline:
    def __init__(self, root: Element) -> None:
        _box_ruled_passages(root)
        self.nodes = _flatten(next(root.iter("body"), root))
        self.by_element = {node.element: node for node in self.nodes if not node.text}
        self._sizes = _running([len(node.text.encode()) for node in self.nodes])
        self._mark_margins()
        self.dates = {node for node in self.nodes if self._is_date(node)}
        self.authors = {node for node in self.nodes if not node.text and self._is_author(node)}
        self._dates = _running([node in self.dates for node in self.nodes])
        self._authors = _running([node in self.authors for node in self.nodes])
        self.weights = self._weights()
        self._content = _running(self.weights)

    def size(self, node: Node) -> float:
        """The length of its text in UTF-8, in which a Chinese character counts about as much as it says."""
        return self._sizes[node.end] - self._sizes[node.start]

    def size_between(self, earlier: Node, later: Node) -> float:
        return max(0, self._sizes[later.start] - self._sizes[earlier.end])

    def content(self, *spans: Span) -> float:
        return sum(self._content[end] - self._content[start] for start, end in spans)

    def count_dates(self, *spans: Span) -> float:
        return sum(self._dates[end] - self._dates[start] for start, end in spans)

    def count_authors(self, *spans: Span) -> float:
        return sum(self._authors[end] - self._authors[start] for start, end in spans)

    def within(self, *spans: Span) -> Iterator[Node]:
        for start, end in spans:
            yield from self.nodes[start:end]

    def text(self, node: Node) -> str:
        return " ".join(inner.text for inner in self.nodes[node.start : node.end] if inner.text)

    def children(self, node: Node) -> Iterator[Node]:
        place = node.start + 1
        while place < node.end:
            yield self.nodes[place]
            place = self.nodes[place].end

    def text_before(self, node: Node) -> str:
        """The text that may be its label: the last one before it in the same small part of the page."""
        part = next((near for near in node.ancestors() if self._sizes[near.start] < self._sizes[node.start]), None)
        if not part or self.size(part) > self.size(node) + 250:
            return ""
        return next(other.text for other in reversed(self.nodes[part.start : node.start]) if other.text)

    def _mark_margins(self) -> None:
        headings = [node for node in self.nodes if node.tag in ("h1", "main")]
        for node in self.nodes[1:]:
            assert node.parent
            node.in_margin = node.parent.in_margin or (
                (node.tag in ("nav", "aside", "footer") or _names_margin(node.names))
                and not any(map(node.holds, headings))
                and (node.tag in ("nav", "footer") or self.size(node) < 0.6 * self._sizes[-1])
            )

    def _is_date(self, node: Node) -> bool:
        label, element = "", node.element
        if node.text:
            found = first_time(node.text) if len(node.text) < 110 else None
            if not found or len(node.text) - len(found[0]) > (50 if found["whole"] or found["after"] else 32):
                return False
            label = node.text[: found.start()]
        elif not (
            node.tag == "time"
            or any(len(element.get(name, "")) > 7 for name in TIME_ATTRIBUTES)
            or (node.tag == "meta" and "date" in node.names)
            or (8 < len(title := element.get("title", "")) < 45 and (found := first_time(title)) and found["whole"])
        ):
            return False
        assert node.parent
        if node.text and node.parent.tag == "time":
            return False
        row = node.parent.parent
        row_names = row.names if row and self.size(row) < self.size(node) + 25 else ""
        before = self.text_before(node)
        label = label.strip() or (before if len(before) < 25 and not re.search(r"\d", before) else "")
        return not OTHER_DATE.search(f"{label[-25:]} {node.names} {node.parent.names} {row_names}")

    def _is_author(self, node: Node) -> bool:
        is_profile = node.tag == "a" and PROFILE.search(node.element.get("href", ""))
        if is_profile and LOGIN.search(node.element.get("href", "")):
            return False
        return bool((is_profile or _names_author(node.names)) and 0 < self.size(node) < 90)

    def _weights(self) -> list[float]:
        """Links, bylines, margins and the words that a template repeats count for little."""
        texts = [node for node in self.nodes if node.text]
        same = Counter((node.path, node.text) for node in texts)
        patterns = {node: (node.path, re.sub(r"[\d,.]+", "", node.text)) for node in texts if len(node.text) < 30}
        alike = Counter(patterns.values())
        bylines = {
            inner for node in self.dates | self.authors if self.size(node) < 110 for inner in self.within(span(node))
        }
        weights = [0.0] * len(self.nodes)
        for node in texts:
            weight = (
                0.0
                if node in bylines or node.element.tag == "th" or NO_WORDS.fullmatch(node.text)
                else 0.1
                if node.in_link or node.in_margin
                else 1.0
            )
            if same[node.path, node.text] > 1:
                weight *= 0.1
            elif node in patterns and alike[patterns[node]] > 1:
                weight *= 0.25
            weights[node.start] = weight * self.size(node)
        return weights


def span(node: Node) -> Span:
    return node.start, node.end


def is_in(node: Node, spans: Sequence[Span]) -> bool:
    return any(start <= node.start < end for start, end in spans)


def without(spans: Sequence[Span], holes: Sequence[Span]) -> list[Span]:
    """`holes` are in order."""
    rest = []
    for start, end in spans:
        for hole_start, hole_end in holes:
            if start <= hole_start < end:
                rest.append((start, hole_start))
                start = min(hole_end, end)
        rest.append((start, end))
    return rest


def _box_ruled_passages(root: Element) -> None:
    """The oldest boards only draw a line between posts. Give each passage that starts with a date an element."""
    for rule in list(root.iter("hr")):
        passage = list(takewhile(lambda element: element.tag != "hr", rule.itersiblings()))
        first_lines = takewhile(lambda part: part.tag not in ("div", "table", "p"), passage)
        words = [rule.tail or "", *(text for part in first_lines for text in (*part.itertext(), part.tail or ""))]
        if len(passage) > 1 and first_time(" ".join(" ".join(words).split())[:120]):
            box = etree.Element("div", {"class": "ruled-post"})
            box.text, rule.tail = rule.tail, None
            box.extend(passage)
            rule.addnext(box)


def _flatten(root: Element) -> list[Node]:
    nodes: list[Node] = []
    parent: Node | None = None
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if parent and parent.element is element:
                parent.end, parent = len(nodes), parent.parent
            text = element.tail
        elif parent and (element.tag in NO_TEXT or is_hidden(element)):
            walk.skip_subtree()
            continue
        else:
            parent, text = Node(element, parent, len(nodes)), element.text
            nodes.append(parent)
        if parent and text and (text := " ".join(text.split())):
            nodes.append(Node(parent.element, parent, len(nodes), text))
    return nodes


def _running(values: Sequence[float]) -> list[float]:
    return list(accumulate(values, initial=0))


@lru_cache(4096)
def _names_margin(names: str) -> bool:
    return bool(MARGIN.search(names)) and not LAYOUT.search(names)


@lru_cache(4096)
def _names_author(names: str) -> bool:
    return bool(AUTHOR.search(names))
