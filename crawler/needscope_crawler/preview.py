"""A spider that fetches one page, prints what a crawl would take from it, and stores nothing."""

import re
import textwrap
from collections.abc import AsyncIterator, Iterator
from typing import Any, ClassVar

import scrapy
from scrapy.http import Response
from twisted.python.failure import Failure

from needscope.forums import discourse
from needscope.forums.extraction import Extractor
from needscope.forums.reading import Reading
from needscope.forums.threads import Thread
from needscope.intake.pseudonyms import Key
from needscope.settings import Settings
from needscope.workspace import Workspace
from needscope_crawler.crawl import Crawl
from needscope_crawler.politeness import Stopped, explain
from needscope_crawler.visiting import Empty, json_of, page_of


class PreviewSpider(scrapy.Spider):
    name = "preview"
    custom_settings: ClassVar[dict[Any, Any]] = {"ITEM_PIPELINES": {}, "RETRY_TIMES": 2}  # type: ignore[misc]

    def __init__(self, url: str) -> None:
        super().__init__()
        self.crawl = Crawl(url, 1, None)
        self.extractor = Extractor(Settings.load(Workspace.current()).sites)

    async def start(self) -> AsyncIterator[scrapy.Request]:
        yield scrapy.Request(self.crawl.url, errback=self._fail, dont_filter=True)

    def parse(self, response: Response, **_: Any) -> Iterator[scrapy.Request]:
        document = json_of(response) or {}
        try:
            if "topic_list" in document:
                reading = discourse.read_list(document, response.url)
            elif "post_stream" in document:
                reading = next(discourse.read_topics(document, discourse.root_of(response.url)))
            elif discourse.is_page(page := page_of(response, self.extractor)) and not response.meta.get("is_api"):
                address = discourse.json_address(response.url)
                yield scrapy.Request(address, errback=self._fail, meta={"is_api": True}, dont_filter=True)
                return
            else:
                reading = self.extractor.read(page)
            if not (reading.posts or reading.listed or reading.boards):
                raise Empty(reading.why_empty or "it lists no threads")
        except Empty as cause:
            self.crawl.error = f"No posts were found, because {cause}."
            return
        for line in _described(reading):
            print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))  # A page's control characters could drive the terminal.

    def _fail(self, failure: Failure) -> None:
        error = failure.value
        unfetched = f"The page was not fetched, because {explain(error)}."
        self.crawl.error = str(error) if isinstance(error, Stopped) else unfetched


def _described(reading: Reading) -> Iterator[str]:
    facts = {"read as": reading.engine, "title": reading.title, "board": " > ".join(reading.trail)}
    yield from (f"{name}: {text}" for name, text in (facts | {"next page": reading.next_url}).items() if text)
    for name, urls in (("boards", reading.boards), ("threads or boards", [row.url for row in reading.listed])):
        if urls:
            yield from (f"{name}: {len(urls)}", *(f"  {url}" for url in urls))
    if reading.posts:
        yield f"posts: {len(reading.posts)}, shown as on the page. A crawl pseudonymises and masks them."
        for post in Thread(reading.thread_id).records(reading, Key(b"preview").digest):
            parent = post["parent_id"] or (post["parent_number"] and f"post {post['parent_number']}")
            role, time = f" ({post['author_role']})" * bool(post["author_role"]), post["posted_at"] or "no time"
            yield (
                f"  {post['post_id']}  {post['author'] or 'no author'}{role}  {time}"
                + f"  replies to {parent}" * bool(parent)
            )
            for mark, text in (("> ", post["quoted_text"]), ("", post["body"])):
                if text := " ".join(text.split()):
                    yield from textwrap.wrap(
                        mark + (text if len(text) < 200 else f"{text[:130]} … {text[-60:]}"),
                        110,
                        initial_indent="    ",
                        subsequent_indent="    ",
                    )
