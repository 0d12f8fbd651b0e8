"""Reads an HTML page with the first method that finds something: a site, an engine, schema.org, or repetition."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from needscope.fingerprints import fingerprint
from needscope.forums import declared, discourse, json_ld
from needscope.forums.addresses import split_page, thread_key
from needscope.forums.boards import declared_lists, found_lists
from needscope.forums.generic import read_generic
from needscope.forums.page import Page
from needscope.forums.paging import next_page
from needscope.forums.reading import ASKS_FOR_LOGIN, Post, Reading
from needscope.forums.selectors import select, text_of, value
from needscope.forums.times import Clock
from needscope.intake.dates import DateOrder
from needscope.settings import Site

GENERIC = "generic"


@dataclass
class Extractor:
    sites: Mapping[str, Site] = field(default_factory=dict)
    # Given by the user, or else learned from the first page that shows it.
    date_order: DateOrder | None = None
    generic_only: bool = False

    def encoding(self, url: str, html: str = "") -> str | None:
        return next((site.encoding for site in self.sites.values() if declared.is_for(site, url, html)), None)

    def read(self, page: Page, number: int = 1) -> Reading:
        """`number` is the page's place among those of its thread or board that have been read in turn."""
        options = [] if self.generic_only else list(declared.candidates(page, self.sites))
        own = next((site for name, site in options if self.sites.get(name) is site), None)
        clock = Clock(page.now, page.language, (own and own.date_order) or self.date_order)
        reading, site = self._read(page, options, own, clock)
        site = own if own and not (site and site.body) else site
        reading.title = reading.title or value(page.root, site.title if site else ()) or page.title
        crumbs = select(page.root, site.trail if site else ())
        reading.trail = page.trail(reading.title, crumbs[0] if crumbs else None)
        reading.next_url = next_page(page, own if own and own.next_page else site, number)
        reading.is_date_order_assumed = clock.set_times(reading.posts)
        # An advertisement in a post's frame has neither words nor a time.
        reading.posts = [post for post in reading.posts if post.body or post.quotes or post.time]
        if reading.posts:
            reading.is_first_page = bool(page.url) and number == 1 and not split_page(page.url)[1]
            reading.thread_id = reading.thread_id or _thread_id(page, site, reading)
        else:
            reading.why_empty = _why_empty(page, reading)
        if not (own and own.date_order):
            self.date_order = clock.order
        return reading

    def _read(
        self, page: Page, options: list[tuple[str, Site]], own: Site | None, clock: Clock
    ) -> tuple[Reading, Site | None]:
        if not self.generic_only and discourse.is_page(page) and (topic := discourse.preloaded(page)):
            for reading in discourse.read_topics(topic, page.url and discourse.root_of(page.url)):
                return reading, None
        stated = [] if self.generic_only else json_ld.read_posts(page)
        for name, site in options:
            posts = declared.read_posts(page, site) if site.body else []
            if name == declared.SCHEMA_ORG:
                stated = max(posts, stated, key=len)
            elif any(post.body for post in posts):
                return Reading(
                    name, page.url, posts=posts, has_site_ids=bool(site.post_id), is_question=site.questions
                ), site
        for name, site in options:
            # A thread in an unusual theme may list similar threads in the usual way.
            if (site.threads or site.boards) and not declared.thread_id_in(page.url, site):
                listed, boards = declared_lists(page, site, clock)
                for row in listed:
                    row.key = declared.thread_id_in(row.url, site) or row.key
                if listed or boards:
                    return Reading(name, page.url, listed=listed, boards=boards), site
        posts, is_list = read_generic(page, own)
        if stated and not _improves_on(posts, stated) and not (is_list and not posts and len(stated) > 1):
            return Reading(declared.SCHEMA_ORG, page.url, posts=stated), None
        if posts:
            opener = (
                stated[:1] if stated and stated[0].body and not any(_same(post, stated[0]) for post in posts) else []
            )
            return Reading(GENERIC, page.url, posts=opener * (not split_page(page.url)[1]) + posts), None
        listed, boards = found_lists(page, clock)
        return Reading(GENERIC, page.url, listed=listed, boards=boards), None


def _same(one: Post, other: Post) -> bool:
    """Sites often state a shortened text."""
    texts = ["".join(filter(str.isalnum, post.body)) for post in (one, other)]
    return all(texts) and (texts[0][:40] in texts[1] or texts[1][:40] in texts[0])


def _improves_on(found: list[Post], stated: list[Post]) -> bool:
    """Many sites state only the opening post, or only the start of each text."""
    if len(found) > len(stated):
        return sum(bool(post.time_text or post.time_code) for post in found) > len(stated)
    is_cut = any(post.body.endswith(("...", "…")) for post in stated)
    lengths = [sum(len(post.body) for post in posts) for posts in (found, stated)]
    return is_cut and len(found) == len(stated) and lengths[0] > 1.1 * lengths[1]


def _why_empty(page: Page, reading: Reading) -> str:
    if reading.listed or reading.boards:
        return "it lists threads or boards"
    if page.root.find(".//input[@type='password']") is not None and page.outline.size(page.outline.nodes[0]) < 3000:
        return ASKS_FOR_LOGIN
    if "<script" in page.html and page.outline.size(page.outline.nodes[0]) < 400:
        return "its content is loaded by JavaScript, which needscope does not run"
    return "no posts or threads were recognised on it; a site in needscope.yml can say where they are"


def _thread_id(page: Page, site: Site | None, reading: Reading) -> str:
    if site and (stated := declared.thread_id(page, site)):
        return stated
    if page.url:
        return thread_key(page.url)
    # A saved page that does not say where it is from. Its pager ties it to the thread's other pages.
    numbered = (link.get("href", "") for link in page.root.iter("a") if text_of(link).isdecimal())
    pages = [
        first for first, number in map(split_page, map(page.absolute, numbered)) if number and re.search(r"\d", first)
    ]
    if len(set(pages)) == 1:
        return thread_key(pages[0])
    return "t_" + fingerprint(reading.title, reading.posts[0].body[:200])[:16]
