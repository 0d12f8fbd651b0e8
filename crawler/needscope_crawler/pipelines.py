"""Hands the spider's posts to intake, the same path that imported files take."""

import time
from typing import Self, cast

from scrapy.crawler import Crawler

from needscope.errors import NeedscopeError
from needscope.intake.columns import POST_FIELDS, ColumnFinder
from needscope.intake.edits import IdCollision
from needscope.intake.post_import import add_posts
from needscope.intake.tables import extracted_table
from needscope_crawler.spider import ForumSpider, PageRead
from needscope_crawler.visiting import Records

# What a killed crawl has to fetch again.
SECONDS_PER_BATCH = 3.0


class IntakePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.records: Records = []
        self.landed_at = time.monotonic()
        self.is_broken = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def spider(self) -> ForumSpider:
        return cast(ForumSpider, self.crawler.spider)

    def process_item(self, item: PageRead) -> PageRead:
        self.records += item.records
        if time.monotonic() - self.landed_at >= SECONDS_PER_BATCH:
            self._land()
        return item

    def close_spider(self) -> None:
        """The warehouse is loaded only now, so that a crawl never stands in a build's way."""
        self._land()
        importer = self.spider.importer
        print(*self.spider.summary(), *(importer.load() if importer.landing.batches() else ()), sep="\n", flush=True)

    def _land(self) -> None:
        spider, importer = self.spider, self.spider.importer
        if self.is_broken:
            return
        self.is_broken = True  # Until these posts are safe, nothing may be recorded as done.
        try:
            table = extracted_table(spider.crawl.url, enumerate(self.records, 1))
            [account] = importer.land([table], ColumnFinder(POST_FIELDS, {}, {}), add_posts)
        except NeedscopeError as error:
            spider.crawl.error = (
                f"{error.finding} Use another --source." if isinstance(error, IdCollision) else str(error)
            )
            return
        except Exception:
            spider.logger.exception("The posts could not be stored")
            spider.crawl.error = "needscope could not store the posts; see the log."
            return
        spider.crawl.posts += account.total.posts
        if account.rejected:
            spider.crawl.posts["kept in raw.rejected_rows"] += sum(map(len, account.rejected.values()))
        spider.frontier.commit([batch.batch_id for batch in importer.landed])
        importer.landed.clear()
        self.records, self.landed_at, self.is_broken = [], time.monotonic(), False
