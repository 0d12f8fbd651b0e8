"""The spider: it fetches what the frontier says is next, one page at a time."""

import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import scrapy
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError
from twisted.python.failure import Failure

from needscope.errors import NeedscopeError
from needscope.fingerprints import fingerprint
from needscope.forums.addresses import thread_key
from needscope.forums.extraction import Extractor
from needscope.forums.reading import ASKS_FOR_LOGIN
from needscope.intake.account import counted
from needscope.intake.importing import Importer
from needscope.intake.pending import ImportOptions
from needscope.workspace import Workspace
from needscope_crawler.crawl import Crawl
from needscope_crawler.frontier import Frontier, Visit
from needscope_crawler.politeness import ENDLESS, TOO_LARGE, Refused, Stopped, explain
from needscope_crawler.visiting import CATEGORIES, Empty, Records, Visitor

# So many pages in a row that fail or are denied mean that the site is down, or that it blocks us.
FAILURES_TO_STOP = 3
DENIALS_TO_STOP = 20
DENIED = {401: ASKS_FOR_LOGIN, 403: "the site denies access (403)", 451: "the site denies access (451)"}


@dataclass
class PageRead:
    """The item that every visit ends in. Logs show an item, so this one shows no posts."""

    records: Records = field(default_factory=list, repr=False)


class ForumSpider(scrapy.Spider):
    name = "forum"

    def __init__(
        self, url: str = "", source: str = "", max_pages: Any = None, delay: Any = None, full: Any = False
    ) -> None:
        super().__init__()
        self.crawl = Crawl(url, max_pages, delay)
        self.importer = importer = Importer(Workspace.current(), source, ImportOptions())
        self.frontier = Frontier(
            importer.workspace.crawls / f"{fingerprint(source)}.sqlite",
            self.crawl.url,
            {batch.batch_id for batch in importer.landing.batches()},
        )
        full = str(full).lower() in ("true", "1", "yes")
        sites = fingerprint(importer.settings.model_dump(mode="json")["sites"])
        if self.frontier.recall("sites", self.crawl.url) not in (None, sites):  # Pages will be read differently now.
            self.frontier.restart()
            full = True
        self.frontier.note("sites", self.crawl.url, sites)
        if full and not (self.frontier.is_resumed and self.frontier.recall("full", self.crawl.url)):
            self.frontier.restart()
        if not self.frontier.is_resumed:
            self.frontier.note("full", self.crawl.url, full)
            self.frontier.add(Visit(self.crawl.url, thread_key(self.crawl.url)))
        full = self.frontier.recall("full", self.crawl.url)
        self.visitor = Visitor(self.frontier, Extractor(importer.settings.sites), importer.key.digest, full)
        self.failures_in_a_row = self.denials_in_a_row = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        try:
            spider = super().from_crawler(crawler, *args, **kwargs)
        except NeedscopeError as error:  # Scrapy would print a traceback for any other exception.
            raise SystemExit(f"needscope: {error}") from None
        # The next page waits for the pipeline, which can then commit the frontier knowing that it has every post.
        crawler.signals.connect(spider._go_on, signals.item_scraped)
        crawler.signals.connect(spider._conclude, signals.spider_idle)
        return spider

    async def start(self) -> AsyncIterator[PageRead]:
        if self.frontier.is_resumed:
            self.crawl.say(f"going on with the crawl that stopped; {self.frontier.count('waiting'):,} pages wait")
        yield PageRead()

    def _go_on(self) -> None:
        crawl, engine = self.crawl, self.crawler.engine
        if crawl.is_progress_due():
            waiting = self.frontier.count("waiting")
            crawl.say(f"{crawl.pages:,} pages, {crawl.posts.total():,} posts stored, {waiting:,} pages waiting")
        if (
            engine
            and engine.running
            and not crawl.error
            and crawl.pages < crawl.max_pages
            and (visit := self.frontier.next())
        ):
            crawl.pages += 1
            engine.crawl(
                scrapy.Request(visit.url, self.parse, errback=self._fail, cb_kwargs={"visit": visit}, dont_filter=True)
            )

    def parse(self, response: Response, visit: Visit) -> Iterator[PageRead]:
        self.failures_in_a_row = self.denials_in_a_row = 0
        records: Records = []
        self.frontier.settle(visit, "done")
        try:
            records = self.visitor.visit(visit, response)
        except Empty as cause:
            self._skip(visit, str(cause), "failed")
        except Exception:
            self.logger.exception("%s could not be read", response.url)
            self.crawl.failed.setdefault("needscope could not read it; see the log", []).append(visit.url)
            self.frontier.settle(visit, "failed")
        yield PageRead(records)

    def _fail(self, failure: Failure) -> Iterator[PageRead]:
        visit, error = failure.request.cb_kwargs["visit"], failure.value  # type: ignore[attr-defined]
        status = error.response.status if isinstance(error, HttpError) else None
        cause = DENIED.get(status or 0) or explain(error)
        if isinstance(error, Stopped):
            self.crawl.error = str(error)
        elif visit.key == CATEGORIES:  # The posts can do without their boards' names.
            self.frontier.settle(visit, "done")
        elif status in (404, 410):
            self._skip(visit, f"it does not exist ({status})", "done")
        elif isinstance(error, Refused) or status in DENIED or cause in (TOO_LARGE, ENDLESS):
            self._skip(visit, cause, "failed")
            self.denials_in_a_row += cause in DENIED.values()
            if self.denials_in_a_row >= DENIALS_TO_STOP:
                self.crawl.error = f"{DENIALS_TO_STOP} pages in a row were refused, because {cause}."
        else:
            self._postpone(visit, cause)
        yield PageRead()

    def _skip(self, visit: Visit, cause: str, state: str) -> None:
        self.crawl.skipped.setdefault(cause, []).append(visit.url)
        visit.has_failed = True
        self.frontier.settle(visit, state)

    def _postpone(self, visit: Visit, cause: str) -> None:
        """A page gets one more turn when all others are done."""
        is_last_turn = visit.has_failed or not self.frontier.count("done")
        visit.has_failed = True
        self.frontier.settle(visit, "failed" if is_last_turn else "waiting")
        if is_last_turn:
            self.crawl.failed.setdefault(cause, []).append(visit.url)
        self.failures_in_a_row += 1
        if self.failures_in_a_row >= FAILURES_TO_STOP:
            self.crawl.error = f"{FAILURES_TO_STOP} pages in a row failed, because {cause}."

    def _conclude(self) -> None:
        crawl, counts = self.crawl, self.visitor.counts
        is_cut_short = crawl.pages >= crawl.max_pages and self.frontier.next() is not None
        if crawl.error:
            crawl.error += " Run the same command later to go on." * bool(self.visitor.engines)
        elif not (self.visitor.engines or counts["unchanged"] or is_cut_short or self.frontier.is_resumed):
            reason = next(crawl.troubles(), "").partition(": ")[2] or "the lists that were found hold no threads"
            crawl.error = f"No posts were found: {reason}."
        elif crawl.failed:
            crawl.error = "Some pages failed. Run the same command again to fetch them."
        if crawl.error:
            raise CloseSpider(crawl.error, error=True)

    def summary(self) -> Iterator[str]:
        crawl, counts, engines = self.crawl, self.visitor.counts, self.visitor.engines
        read_as = f", read as {' and '.join(engines)}" * bool(engines)
        seconds = time.monotonic() - crawl.started_at
        yield f"{crawl.url}: {crawl.pages:,} page{'s' * (crawl.pages != 1)} in {seconds:,.0f} s{read_as}"
        yield f"  threads: {counts['threads']:,} read" + f", {counts['unchanged']:,} unchanged" * bool(
            counts["unchanged"]
        )
        yield f"  posts: {counted(crawl.posts) or 'none new'}"
        yield from (f"  {line}" for line in crawl.troubles())
        if empty := counts["empty later pages"]:
            yield f"  {empty:,} of the threads linked to a next page on which no posts were recognised"
        if counts["assumed date order"]:
            yield "  day and month were told apart by the pages' language; a site's date_order can change that"
        if not crawl.error and (waiting := self.frontier.count("waiting")):
            yield f"Stopped with {waiting:,} pages waiting. Run the same command again to go on."
