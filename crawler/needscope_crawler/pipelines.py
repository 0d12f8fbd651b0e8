"""Hands a spider's items to intake, the same path that imported files take."""

from typing import Any, Self

from scrapy.crawler import Crawler

from needscope.intake.columns import POST_FIELDS, ColumnFinder
from needscope.intake.importing import import_tables
from needscope.intake.pending import ImportOptions
from needscope.intake.post_import import add_posts
from needscope.intake.tables import table_of_records
from needscope.workspace import Workspace

POSTS_PER_BATCH = 500


class IntakePipeline:
    """Items are mappings with a post's fields. They land under the spider's `source`, or else its name."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.items: list[dict[str, Any]] = []

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        self.items.append(item)
        if len(self.items) >= POSTS_PER_BATCH:
            self._land()
        return item

    def close_spider(self) -> None:
        self._land()

    def _land(self) -> None:
        spider = self.crawler.spider
        if spider is None or not self.items:
            return
        table = table_of_records(next(iter(spider.start_urls), spider.name), enumerate(self.items, 1))
        source, finder = getattr(spider, "source", spider.name), ColumnFinder(POST_FIELDS, {}, {})
        result = import_tables(Workspace.current(), source, [table], finder, add_posts, ImportOptions(replace=True))
        self.items = []
        spider.logger.info("\n".join(result.report))
