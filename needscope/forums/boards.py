"""Finds the threads and the boards that a page lists, and what each row says about its thread's state."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from lxml.etree import _Element as Element

from needscope.fingerprints import fingerprint
from needscope.forums.addresses import ACTION, LOGIN, PROFILE, local_part, shape, split_page, thread_key
from needscope.forums.bodies import linked_post
from needscope.forums.bylines import time_code
from needscope.forums.frames import frames_around
from needscope.forums.outline import Node, Outline, Span, is_in, span, without
from needscope.forums.page import Page
from needscope.forums.paging import NEXT_WORDS
from needscope.forums.reading import Listed
from needscope.forums.selectors import matches, select_all
from needscope.forums.times import Clock, find_times, is_time
from needscope.settings import Site

VIEW_WORD = r"views?|viewed|viewing|hits|reads|clicks|aufrufe|zugriffe|ansichten|gelesen|浏览|查看|阅读|点击|人气"
VIEWS = re.compile(VIEW_WORD, re.I)
VIEW_NAME = re.compile(r"(^|[\s_-])(views?(count)?|hits|reads|clicks|eye)($|[\s_-])", re.I)
COUNT = r"(?<![\w:/.-])\d[\d,.]*(?: ?[km万]\b)?"
VIEW_COUNTS = [
    re.compile(rf"{COUNT} ?[次人]? ?({VIEW_WORD})", re.I),
    re.compile(rf"({VIEW_WORD})\W{{0,3}}{COUNT}", re.I),
]
TEASER = re.compile(r"latest|recent|popular|related|similar|trending|neueste|letzte|ähnliche|最新|热门|相关", re.I)
FORUM_PATH = re.compile(r"topic|thread|discuss|question|forum|board|categor|viewt|thema|frage|/[tdqfc]/|/post", re.I)


def declared_lists(page: Page, site: Site, clock: Clock) -> tuple[list[Listed], list[str]]:
    threads, boards = (
        _first_of_each(page, [element for element, _ in matches(page.root, selectors)])
        for selectors in (site.threads, site.boards)
    )
    # A thread links to its own pages and to similar threads.
    if not boards and all(shape(url) == shape(page.url) for url in threads.values()):
        return [], []
    if any(not link.in_margin for link in threads):
        threads = {link: url for link, url in threads.items() if not link.in_margin}
    return _rows(page, threads, clock, select_all(page.root, site.views)), list(boards.values())


def found_lists(page: Page, clock: Clock) -> tuple[list[Listed], list[str]]:
    """The rows' links may lead to threads or, on a forum's front page, to boards. Fetching them tells."""
    links, own = dict(_links(page)), shape(page.url)
    teasers = _teasers(page)
    central = {link: url for link, url in links.items() if not is_in(link, teasers)}
    links = central if any(_is_row(page, link) for link in central) else links
    kinds = {link: shape(url) for link, url in links.items()}
    groups: dict[object, list[Node]] = defaultdict(list)
    for link, kind in kinds.items():
        # A thread's address may hold its board's name, so only the first folder has to agree.
        groups[link.path, kind == own, re.sub(r"(?<=/)[^/]*/", "/", kind), link.element.get("class", "")[:6]].append(
            link
        )
    options = []
    for group in groups.values():
        found = _first_of_each(page, [link.element for link in group])
        options.append(_Column(kinds[group[0]], found, _score(page, found)))
    if not (top := max((option.score for option in options), default=0)):
        return [], []
    options = [option for option in options if option.score > 0.2 * top or (option.kind != own and option.score > 20)]
    # Links of this page's own kind are to boards, unless there are no others.
    best = _subject(page, max(options, key=lambda option: (option.kind != own, option.score)), options)
    # Pinned threads and sub-boards stand apart from the rest.
    paths = {link.path for link in best.links}
    is_telling = best.kind.count("/") or not best.kind.endswith("*?")
    alike = [
        link
        for link in links
        if link in best.links
        or (kinds[link] == best.kind and (link.path in paths or (is_telling and _is_row(page, link))))
    ]
    boards = [
        url
        for link, url in links.items()
        if best.kind != own == kinds[link] and link.start < best.start and _is_row(page, link)
    ]
    return _rows(page, _first_of_each(page, [link.element for link in alike]), clock, ()), list(dict.fromkeys(boards))


@dataclass
class _Column:
    """Links that stand in the same place of their rows, and whose addresses have one shape."""

    kind: str
    links: dict[Node, str]
    score: float

    @property
    def start(self) -> int:
        return next(iter(self.links)).start


def _teasers(page: Page) -> list[Span]:
    """Boxes such as "Latest replies", which list threads of the whole site."""
    headings = (node for node in page.outline.nodes if node.tag in ("h2", "h3", "h4", "h5"))
    return [
        span(node.parent)
        for node in headings
        if node.parent and node.start - node.parent.start < 2 and TEASER.match(page.outline.text(node))
    ]


def _subject(page: Page, best: _Column, options: Sequence[_Column]) -> _Column:
    """A board's row also names its latest thread, often at greater length. A row is about its first link."""
    rows = [part for spans in _row_spans(page, best.links) for part in spans]
    fitting = [option for option in options if sum(is_in(link, rows) for link in option.links) >= len(best.links)]
    return min(fitting, key=lambda option: option.start, default=best)


def _links(page: Page) -> Iterator[tuple[Node, str]]:
    """The links that could be a row's subject."""
    outline, own = page.outline, thread_key(page.url)
    for node in outline.nodes:
        if node.tag != "a" or node.in_margin or not (url := page.onward(node.element.get("href", ""))):
            continue
        text, path = outline.text(node), local_part(url)
        is_other = PROFILE.search(path) or ACTION.search(path) or LOGIN.search(path) or node in outline.authors
        is_upward = own.startswith(thread_key(url).rstrip("/") + "/") or thread_key(url) == own
        if re.search(r"[^\W\d]", text) and not (is_time(text) or is_other or is_upward or NEXT_WORDS.fullmatch(text)):
            yield node, url


def _first_of_each(page: Page, elements: Sequence[Element]) -> dict[Node, str]:
    """The first link to each thread, in the page's order, with the address of the thread's first page."""
    found: dict[str, tuple[Node, str]] = {}
    for element in elements:
        if (node := page.outline.by_element.get(element)) and (url := page.onward(element.get("href", ""))):
            found.setdefault(thread_key(url), (node, split_page(re.sub(r"/(unread|latest)/?$", "/", url))[0]))
    return dict(sorted(found.values(), key=lambda pair: pair[0].start))


def _score(page: Page, links: Mapping[Node, str]) -> float:
    outline = page.outline
    titles = {outline.text(link): link for link in links}  # "Read more" counts once.
    return sum(
        min(10 + outline.size(link), 30)
        * (2 if FORUM_PATH.search(path := local_part(links[link])) else 1 if re.search(r"\d|-.*-", path) else 0.2)
        * (1 if _is_row(page, link) else 0.3)
        * (0.5 if linked_post(link.element.get("href", "")) else 1)
        for link in titles.values()
    )


def _row_of(page: Page, link: Node) -> Node | None:
    """The smallest element around a link that also has a count or a date."""
    outline = page.outline
    for node in islice(link.ancestors(), 8):
        if outline.size(node) > 1200 or not node.parent:
            break
        rest = outline.within(*without([span(node)], [span(link)]))
        if any(other in outline.dates or (not other.in_link and re.search(r"\d", other.text)) for other in rest):
            return node
    return None


def _is_row(page: Page, link: Node) -> bool:
    """As against an entry of a menu, which shares its surroundings with many like it."""
    row = _row_of(page, link)
    return bool(row and sum(node.path == link.path for node in page.outline.within(span(row))) < 4)


def _row_spans(page: Page, links: Collection[Node]) -> Iterator[list[Span]]:
    frames = frames_around(page.outline, list(links))
    wide = {frame.under for frame in frames} | {frame for frame in frames if not frame.box.parent}
    for frame in frames:
        if frame in wide:  # Nothing bounds the only row of a list.
            row = _row_of(page, frame.body) or frame.body
            bounds = (
                node
                for node in islice(row.ancestors(), 6)
                if node.parent and page.outline.size(node) < page.outline.size(row) + 80
            )
            yield [span([row, *bounds][-1])]
        else:
            yield frame.spans


def _rows(page: Page, links: Mapping[Node, str], clock: Clock, views: Collection[Element]) -> list[Listed]:
    outline, listed = page.outline, []
    headings = [node.parent for node in outline.nodes if node.parent and VIEWS.fullmatch(node.text)]
    columns = {
        _column(heading) for heading in headings if not re.search(r"\d", outline.text(_cell(heading).parent or heading))
    }
    for (link, url), spans in zip(links.items(), _row_spans(page, links), strict=True):
        nodes, skip_until = [], 0
        for node in outline.within(*without(spans, [span(link)])):
            if node.start < skip_until:
                continue
            if not node.text and (node.element in views or _counts_views(outline, node, columns)):
                skip_until = node.end
            else:
                nodes.append(node)
        codes = [code for node in nodes if node in outline.dates and (code := time_code(node.element))]
        text = " ".join(node.text for node in nodes if node.text)
        times = list(find_times(text))
        clock.learn_order([found[0] for found in times])
        moments = [clock.read_code(code) or clock.read(code) for code in codes or [found[0] for found in times]]
        for found in reversed(times):  # "5 minutes ago" changes by itself.
            text = text[: found.start()] + "|" + text[found.end() :]
        text = _without_views(text)
        targets = [page.absolute(node.element.get("href", "")) for node in nodes if node.tag == "a"]
        stamp = fingerprint(outline.text(link), text, codes, [found[0] for found in times if not found["ago"]], targets)
        is_counted = bool(re.search(COUNT, text))
        listed.append(Listed(url, thread_key(url), stamp, is_counted, max(filter(None, moments), default=None)))
    return listed


def _counts_views(outline: Outline, node: Node, columns: Collection[int]) -> bool:
    """A count of views rises with every crawl. It is known by its class, its label or its column's heading."""
    if outline.size(node) > 30 or len(re.findall(COUNT, text := outline.text(node))) != 1:
        return False
    around = [f"{inner.names} {inner.element.get('title', '')}" for inner in outline.within(span(node))]
    if any(map(VIEW_NAME.search, around)) or (VIEWS.search(text) and len(text.split()) <= 3):
        return True
    return bool(columns and re.fullmatch(COUNT, text, re.I) and _cell(node) is node and _column(node) in columns)


def _cell(node: Node) -> Node:
    while node.parent and len(node.parent.element) == 1:
        node = node.parent
    return node


def _column(node: Node) -> int:
    """Counted from the right, since a row's first heading often spans several cells."""
    return len(list(_cell(node).element.itersiblings()))


def _without_views(text: str) -> str:
    """In "3 replies 120 views 2 likes" the numbers lead their labels. In "Replies: 3 Views: 120" they follow."""
    leading, following = VIEW_COUNTS
    numbers_follow = re.search(
        rf"({VIEW_WORD}) ?[:：]|(replies|answers|posts|antworten|回复|回答)\W*{COUNT} ?\W? ?({VIEW_WORD})\W*\d",
        text,
        re.I,
    )
    numbers_lead = re.search(rf"{COUNT} (replies|answers|posts|antworten)", text, re.I)
    return (following if (numbers_follow and not numbers_lead) or not leading.search(text) else leading).sub("", text)
