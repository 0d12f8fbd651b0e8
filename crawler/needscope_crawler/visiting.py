"""Turns a fetched page into posts to land and further pages to fetch."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from scrapy.http import Response

from needscope.decoding import page_text
from needscope.errors import NeedscopeError
from needscope.forums import discourse
from needscope.forums.addresses import local_part, thread_key
from needscope.forums.extraction import Extractor
from needscope.forums.page import Page
from needscope.forums.paging import first_page
from needscope.forums.reading import ASKS_FOR_LOGIN, Reading
from needscope.forums.threads import Digest, Thread
from needscope.forums.times import is_relative
from needscope_crawler.frontier import Frontier, Visit
from needscope_crawler.walking import Walk

# Front page, category, board, sub-board, thread.
MAX_DEPTH = 5
CATEGORIES = "discourse categories"

Records = list[dict[str, str]]


class Empty(Exception):
    """A page held neither posts nor threads. The message says why."""


def page_of(response: Response, extractor: Extractor) -> Page:
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    if content_type and not any(kind in content_type.lower() for kind in ("html", "text/", "xml")):
        raise Empty(f"it is not a web page but {content_type.partition(';')[0]}")
    text = page_text(response.body, None, content_type)
    if encoding := extractor.encoding(response.url, text):
        text = page_text(response.body, encoding)
    try:
        return Page(text, response.url, datetime.now(UTC).replace(tzinfo=None))
    except NeedscopeError as error:
        raise Empty(str(error).rstrip(".")) from None


def json_of(response: Response) -> dict[str, Any] | None:
    try:
        return json.loads(response.body) if response.body.lstrip().startswith(b"{") else None
    except (ValueError, RecursionError):
        return None


@dataclass
class Visitor:
    frontier: Frontier
    extractor: Extractor
    digest: Digest
    full: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    engines: Counter[str] = field(default_factory=Counter)
    # The title of the Discourse topic in hand, which its later responses lack and the frontier must not hold.
    _titles: dict[str, str] = field(default_factory=dict)

    def visit(self, visit: Visit, response: Response) -> Records:
        document = json_of(response)
        if visit.key == CATEGORIES:
            self.frontier.note(CATEGORIES, "", discourse.category_names(document or {}))
            return []
        if document is not None:
            return self._visit_api(visit, response.url, document)
        page = page_of(response, self.extractor)
        is_start = not visit.depth and visit.number == 1
        if is_start and discourse.is_page(page):
            self._start_discourse(response.url)
            return []
        reading = self.extractor.read(page, visit.number)
        if reading.posts and not visit.walk:
            if is_start and not visit.listed_as and (first := first_page(page)):
                self.frontier.add(Visit(first, f"first page of {local_part(first)}", listed_as=thread_key(first)))
                return []
            return self._visit_thread(visit, reading, response.url)
        if reading.why_empty == ASKS_FOR_LOGIN:
            raise Empty(reading.why_empty)
        if visit.thread:
            self._finish_thread(visit)
            self.counts["empty later pages"] += 1
        elif reading.listed or reading.boards or visit.walk:
            self._visit_list(visit, reading)
        else:
            raise Empty(reading.why_empty)
        return []

    def _visit_thread(self, visit: Visit, reading: Reading, url: str, later_ids: list[str] | None = None) -> Records:
        title = self.digest(reading.title[:30])
        thread = Thread(**visit.thread["memory"]) if visit.thread else Thread(self._thread_id(reading), is_whole=True)
        thread.earlier = self.frontier.recall("posts", thread.thread_id) or {}
        reading.is_first_page = not visit.thread
        reading.trail = reading.trail or [visit.board] * bool(visit.board)
        # "Next" may have led to the next thread.
        is_same = (
            not visit.thread
            or reading.thread_id == thread.thread_id
            or (title == visit.thread["title"] and not reading.has_site_ids)
        )
        records = thread.records(reading, self.digest) if is_same and reading.posts else []
        if thread.earlier:
            self.frontier.note("posts", thread.thread_id, thread.earlier)
        self.engines[reading.engine] += 1
        self.counts["assumed date order"] += reading.is_date_order_assumed
        if reading.next_url and (records or later_ids is not None):
            state = {"memory": asdict(replace(thread, earlier={})), "title": title, "later_ids": later_ids}
            key = f"{visit.stamp} {local_part(reading.next_url)}"
            board = reading.trail[-1] if reading.trail else ""
            self.frontier.add(
                replace(
                    visit,
                    url=reading.next_url,
                    key=key,
                    number=visit.number + 1,
                    thread=state,
                    board=board,
                    has_failed=False,
                )
            )
        else:
            self._finish_thread(visit)
        return [record | {"fetched_from": url} for record in records]

    def _thread_id(self, reading: Reading) -> str:
        """An unknown site's thread goes by its address. When a new title changes that, its first posts tell."""
        if not reading.thread_id.startswith("/"):
            return reading.thread_id
        number, keys = max(re.findall(r"\d+", reading.thread_id), key=len, default=""), [reading.thread_id]
        for post in reading.posts[:3]:
            time = "" if is_relative(post.time_text) else post.time_code or post.time_text
            # Words alone could be one question sent to two boards. An anchor of one digit only counts the posts.
            if len(post.body) >= 20 and (own := post.post_id if len(post.post_id) > 1 else number):
                keys.append(self.digest(post.author, post.body, time, own))
        thread_id = next(filter(None, (self.frontier.recall("thread", key) for key in keys)), reading.thread_id)
        for key in keys:
            self.frontier.note("thread", key, thread_id)
        return str(thread_id)

    def _finish_thread(self, visit: Visit) -> None:
        self.counts["threads"] += 1
        if visit.stamp:
            self.frontier.note("stamp", visit.listed_as, visit.stamp)

    def _visit_list(self, visit: Visit, reading: Reading) -> None:
        walk = Walk(**visit.walk) if visit.walk else Walk.begin(self.frontier, local_part(visit.url))
        changed, unchanged = walk.sort_out(self.frontier, reading.listed, self.full)
        self.counts["unchanged"] += len(unchanged)
        if visit.depth < MAX_DEPTH:
            for row in changed:
                self.frontier.add(
                    Visit(row.url, row.key, visit.depth + 1, listed_as=row.key, stamp=row.stamp, board=reading.title)
                )
            for url in reading.boards if visit.number == 1 else ():
                self.frontier.add(Visit(url, thread_key(url), visit.depth + 1))
        goes_on = bool(reading.next_url) and walk.goes_on(changed, unchanged)
        walk.save(self.frontier, is_whole=not goes_on)
        if goes_on:
            key = f"{walk.walk_id} {local_part(reading.next_url)}"
            self.frontier.add(Visit(reading.next_url, key, visit.depth, visit.number + 1, walk=asdict(walk)))

    def _start_discourse(self, url: str) -> None:
        categories = f"{discourse.root_of(url)}/categories.json?include_subcategories=true"
        self.frontier.add(Visit(categories, CATEGORIES, depth=MAX_DEPTH + 1))
        self.frontier.add(Visit(discourse.json_address(url), "discourse", depth=1))

    def _visit_api(self, visit: Visit, url: str, document: dict[str, Any]) -> Records:
        if not document.keys() & {"topic_list", "post_stream"}:
            raise Empty("it is JSON, but neither a topic nor a list of Discourse")
        if not visit.depth:
            self._start_discourse(url)
            return []
        if "topic_list" in document:
            self._visit_list(visit, discourse.read_list(document, url))
            return []
        root, categories = discourse.root_of(url), self.frontier.recall(CATEGORIES, "")
        topic_id = visit.thread["memory"]["thread_id"] if visit.thread else str(document["id"])
        empty = Reading(discourse.ENGINE, thread_id=topic_id)
        reading = next(discourse.read_topics(document | {"id": topic_id}, root, categories), empty)
        self._titles = {topic_id: reading.title or self._titles.get(topic_id, "")}
        reading.title = self._titles[topic_id]
        later_ids = visit.thread["later_ids"] if visit.thread else discourse.unloaded_ids(document)
        if later_ids:
            reading.next_url = discourse.posts_address(root, topic_id, later_ids[: discourse.POSTS_PER_REQUEST])
        return self._visit_thread(visit, reading, url, later_ids[discourse.POSTS_PER_REQUEST :])
