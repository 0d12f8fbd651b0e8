"""`needscope crawl`: the Scrapy project run from any folder, with its log in the workspace."""

from collections.abc import Mapping
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from twisted.logger import globalLogBeginner

from needscope.errors import NeedscopeError
from needscope.workspace import Workspace
from needscope_crawler.preview import PreviewSpider
from needscope_crawler.spider import ForumSpider


def run_crawl(options: Mapping[str, Any]) -> None:
    settings, arguments = Settings(), dict(options)
    settings.setmodule("needscope_crawler.settings", "project")
    if is_preview := arguments.pop("preview"):
        settings["LOG_ENABLED"], arguments = False, {"url": arguments["url"]}
    else:
        logs = Workspace.current().create().logs
        logs.mkdir(exist_ok=True)
        settings["LOG_FILE"] = str(logs / "crawl.log")
    # Until it is told where to log, Twisted prints a traceback for a faulty certificate.
    globalLogBeginner.beginLoggingTo([], redirectStandardIO=False)
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(PreviewSpider if is_preview else ForumSpider)
    task = process.crawl(crawler, **arguments)
    process.start()
    if task.done():
        task.result()  # Raises what kept the spider from starting.
    if error := crawler.spider.crawl.error:  # type: ignore[union-attr]
        raise NeedscopeError(error)
