"""Finds the threads and the boards that a page lists, and what each row says about its thread's state."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from lxml.etree import _Element as Element

from needscope.fingerprints import fingerprint
from needscope.forums.addresses import ACTION, LOGIN, PROFILE, local_part, shape, split_page, thread_key
from needscope.forums.bodies import linked_post
from needscope.forums.bylines import time_code
from needscope.forums.frames import frames_around
from needscope.forums.outline import Node, Span, span, without
from needscope.forums.page import Page
from needscope.forums.paging import NEXT_WORDS
from needscope.forums.reading import Listed
from needscope.forums.selectors import matches, select_all, text_of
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
FORUM_PATH = re.compile(r"topic|thread|discuss|question|forum|board|categor|viewt|thema|frage|/[tdqfc]/|/post", re.I)


def declared_lists(page: Page, site: Site, clock: Clock) -> tuple[list[Listed], list[str]]:
    threads, boards = (
        _first_of_each(page, [element for element, _ in matches(page.root, selectors)])
        for selectors in (site.threads, site.boards)
    )
    if any(not link.in_margin for link in threads):
        threads = {link: url for link, url in threads.items() if not link.in_margin}
    return _rows(page, threads, clock, select_all(page.root, site.views)), list(boards.values())


def found_lists(page: Page, clock: Clock) -> tuple[list[Listed], list[str]]:
    """The rows' links may lead to threads or, on a forum's front page, to boards. Fetching them tells."""
    outline, links = page.outline, dict(_links(page))
    groups: dict[object, list[Element]] = defaultdict(list)
    for link, url in links.items():
        groups[link.path, shape(url)].append(link.element)
    options = [_first_of_each(page, elements) for elements in groups.values()]
    if not (scores := [_score(page, option) for option in options]) or not max(scores):
        return [], []
    best = options[scores.index(max(scores))]
    rows = [part for frame in frames_around(outline, list(best)) for part in frame.spans]
    # A board's row also names its latest thread, often at greater length. The row's first link is its subject.
    for option in options if len(best) > 1 else ():
        inside = [link for link in option if any(start <= link.start < end for start, end in rows)]
        if len(inside) >= len(best) and _is_before(option, best) and _score(page, option) > 0.3 * max(scores):
            best = option
    kind = shape(next(iter(best.values())))
    is_specific = all(re.search(r"\d", local_part(url)) for url in best.values()) or kind.count("/") > 0
    # Pinned threads have a table of their own.
    alike = [
        link.element
        for link, url in links.items()
        if link in best
        or (is_specific and shape(url) == kind and _is_row(page, link) and not _is_within(link, rows, best))
    ]
    chosen = _first_of_each(page, alike)
    own = shape(page.url)
    boards = [
        url
        for link, url in links.items()
        if own != kind
        and shape(url) == own
        and link.start < next(iter(best)).start
        and _is_row(page, link, counted=True)
    ]
    return _rows(page, chosen, clock, ()), list(dict.fromkeys(boards))


def _is_before(links: Mapping[Node, str], others: Mapping[Node, str]) -> bool:
    return next(iter(links)).start < next(iter(others)).start


def _is_within(link: Node, rows: Sequence[Span], others: Collection[Node]) -> bool:
    return len(others) > 1 and any(start <= link.start < end for start, end in rows)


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
        min(outline.size(link), 25)
        * (2 if FORUM_PATH.search(path := local_part(links[link])) else 1 if re.search(r"\d|-.*-", path) else 0.2)
        * (1 if _is_row(page, link, counted=True) else 0.3)
        * (0.5 if linked_post(link.element.get("href", "")) else 1)
        for link in titles.values()
    )


def _is_row(page: Page, link: Node, counted: bool = False) -> bool:
    """Whether the link heads a row that says more about it: a date or a count, or with `counted` a count."""
    outline = page.outline
    for node in list(link.ancestors())[:5]:
        rest = without([span(node)], [span(link)])
        texts = [other for other in outline.within(*rest) if other.text] if outline.size(node) < 900 else []
        if texts and any(re.search(r"\d", other.text) for other in texts):
            return not node.parent or sum(other.path == link.path for other in outline.within(*rest)) < 2
        if node.tag in ("li", "tr"):
            return not counted and node.parent is not None and bool(outline.count_dates(span(node.parent)))
    return False


def _rows(page: Page, links: Mapping[Node, str], clock: Clock, views: Collection[Element]) -> list[Listed]:
    outline, listed = page.outline, []
    for frame in frames_around(outline, list(links)):
        link, spans = frame.body, frame.spans
        if frame.under or not frame.box.parent or any(node.tag in ("li", "tr") for node in link.ancestors()):
            row = next((node for node in link.ancestors() if node.tag in ("li", "tr") and frame.box.holds(node)), None)
            spans = [span(row)] if row and outline.count_dates(span(row)) else spans
        nodes, skip_until = [], 0
        for node in outline.within(*without(spans, [span(link)])):
            if node.start >= skip_until and not node.text and (node.element in views or _counts_views(page, node)):
                skip_until = node.end
            elif node.start >= skip_until:
                nodes.append(node)
        codes = [code for node in nodes if node in outline.dates and (code := time_code(node.element))]
        text = " ".join(node.text for node in nodes if node.text)
        times = list(find_times(text))
        clock.learn_order([found[0] for found in times])
        moments = [clock.read_code(code) or clock.read(code) for code in codes] or [
            clock.read(found[0]) for found in times
        ]
        for found in reversed(times):  # "5 minutes ago" changes by itself.
            text = text[: found.start()] + "|" + text[found.end() :]
        text = _without_views(text)
        targets = [page.absolute(node.element.get("href", "")) for node in nodes if node.tag == "a"]
        stamp = fingerprint(outline.text(link), text, codes, [found[0] for found in times if not found["ago"]], targets)
        is_counted = bool(re.search(COUNT, text))
        listed.append(
            Listed(links[link], thread_key(links[link]), stamp, is_counted, max(filter(None, moments), default=None))
        )
    return listed


def _counts_views(page: Page, node: Node) -> bool:
    """A count of views rises with every crawl. It is known by its class, its label or its column's heading."""
    if page.outline.size(node) > 30 or len(re.findall(COUNT, text := page.outline.text(node))) != 1:
        return False
    around = [f"{inner.names} {inner.element.get('title', '')}" for inner in page.outline.within(span(node))]
    if any(map(VIEW_NAME.search, around)) or (VIEWS.search(text) and len(text.split()) <= 3):
        return True
    if node.tag != "td" or (table := next(node.element.iterancestors("table"), None)) is None:
        return False
    headings = [cell for cell in next(table.iter("tr")) for _ in range(_width(cell))]
    column = sum(map(_width, node.element.itersiblings(preceding=True)))
    return column < len(headings) and bool(VIEWS.fullmatch(text_of(headings[column])))


def _width(cell: Element) -> int:
    return int(width) if re.fullmatch(r"\d\d?", width := cell.get("colspan", "")) else 1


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
